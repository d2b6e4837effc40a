"""Built-in functions that only compute: they read no file, table or setting, change nothing and never wait."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_AGGREGATES = words("""
    any_value anyif anylast approx_count_distinct approx_distinct approx_median approx_percentile approx_quantile
    approx_quantiles approx_top_count approx_top_k arbitrary arg_max arg_min argmax argmaxif argmin argminif array_agg
    array_concat_agg array_unique_agg arrayagg avg avgif bit_and bit_or bit_xor bool_and bool_or booland_agg boolor_agg
    collect_list collect_set conditional_change_event conditional_true_event corr count count_big count_if countdistinct
    countif covar_pop covar_samp cume_dist dense_rank every first_value group_concat grouparray grouping grouping_id
    groupuniqarray histogram kurtosis lag laginframe last last_value lead leadinframe list listagg logical_and
    logical_or map_agg max max_by maxif median min min_by minif mode nth_value ntile object_agg percent_rank percentile
    percentile_approx percentile_cont percentile_disc quantile quantile_cont quantile_disc quantileexact quantileif
    quantiles quantiletdigest rank ratio_to_report regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope
    regr_sxx regr_sxy regr_syy row_number skew skewness std stddev stddev_pop stddev_samp stddevpop stddevsamp stdev
    stdevp string_agg sum sumif topk total uniq uniqcombined uniqexact uniqexactif uniqif var var_pop var_samp variance
    variance_pop variance_samp varp varpop varsamp
""")
_CHOICES_AND_CASTS = words("""
    assumenotnull cast choose coalesce columns convert decode equal_null float4 float8 greatest if iff ifnull iif int2
    int4 int8 isnotnull isnull isnumeric least likely multiif nanvl nullif nullifzero num_nonnulls num_nulls nvl nvl2
    pg_typeof safe_cast to_boolean to_char to_decimal to_double to_number to_numeric to_varchar todecimal32 todecimal64
    tofloat32 tofloat64 tofloat64ornull tofloat64orzero toint16 toint32 toint32ornull toint32orzero toint64
    toint64ornull toint64orzero toint8 tostring touint16 touint32 touint64 touint8 try try_cast try_convert try_parse
    try_to_boolean try_to_date try_to_decimal try_to_double try_to_number try_to_numeric typeof unlikely zeroifnull
""")
_NUMBERS = words("""
    abs acos acosh asin asinh atan atan2 atanh bin bit_count bitand bitor bitxor bround cbrt ceil ceiling conv cos cosh
    cot degrees div div0 div0null exp floor gcd gen_random_uuid generate_uuid ieee_divide intdiv is_inf is_nan isinf
    isnan lcm ln log log10 log2 mod modulo newid oct pi pmod pow power radians rand random range_bucket round safe_add
    safe_divide safe_multiply safe_negate safe_subtract sign sin sinh sqrt square st_area st_asgeojson st_astext
    st_contains st_distance st_distance_sphere st_dwithin st_geogpoint st_geomfromtext st_intersects st_makepoint
    st_point st_setsrid st_within st_x st_y tan tanh trunc truncate try_add try_divide try_multiply try_subtract uuid
    uuid_string width_bucket
""")
_TEXT = words("""
    ascii base64 bit_length btrim byte_length char char_length character_length charindex chr cityhash64 concat
    concat_ws contains contains_substr crc32 datalength difference edit_distance editdistance elt encode ends_with
    endswith extractall extracturlparameter farm_fingerprint field find_in_set format format_number from_base64 from_hex
    glob hash hex initcap instr jaro_winkler_similarity jarowinkler_similarity lcase left len length lengthutf8
    levenshtein levenshtein_distance locate lower lowerutf8 lpad ltrim md5 mid nchar normalize notempty octet_length ord
    overlay parse_url parsename patindex phraseto_tsquery plainto_tsquery position positioncaseinsensitive printf quote
    quote_ident quote_literal quotename regexp_contains regexp_count regexp_extract regexp_extract_all regexp_full_match
    regexp_instr regexp_like regexp_match regexp_matches regexp_replace regexp_split regexp_split_to_array
    regexp_split_to_table regexp_substr regexp_substr_all repeat replace replaceall replaceone replaceregexpall
    replicate reverse right rpad rtrim setweight sha sha1 sha2 sha256 sha512 similarity soundex space split split_part
    split_to_array splitbychar splitbystring starts_with startswith str str_split strcmp string_split string_split_regex
    string_to_array strip_accents strlen strpos strtok strtok_to_array stuff substr substring substring_index to_base64
    to_hex to_tsquery to_tsvector translate trim trimboth ts_headline ts_rank ts_rank_cd ucase unaccent unbase64 unhex
    unicode upper upperutf8 url_decode url_encode url_extract_host url_extract_parameter url_extract_path
    websearch_to_tsquery word_similarity
""")
_TIME = words("""
    add_months adddate adddays addhours addminutes addmonths addtime addweeks addyears age at_timezone clock_timestamp
    convert_timezone convert_tz curdate current_date current_datetime current_time current_timestamp curtime date
    date_add date_bin date_bucket date_diff date_format date_from_parts date_from_unix_date date_parse date_part
    date_sub date_trunc dateadd datediff datediff_big datefromparts datename datepart datesub datetime
    datetime2fromparts datetime_add datetime_diff datetime_sub datetime_trunc datetimefromparts datetrunc day
    day_of_month day_of_week day_of_year dayname dayofmonth dayofweek dayofweekiso dayofyear eomonth epoch epoch_ms
    extract format_date format_datetime format_time format_timestamp formatdatetime from_days from_iso8601_date
    from_iso8601_timestamp from_tz from_unixtime from_utc_timestamp fromunixtimestamp getdate getutcdate hour isdate
    isfinite isodow isoyear julianday justify_days justify_hours justify_interval last_day last_day_of_month localtime
    localtimestamp make_date make_interval make_time make_timestamp make_timestamptz makedate maketime microsecond
    millisecond minute month monthname months_between next_day now now64 numtodsinterval numtoyminterval parse_date
    parse_datetime parse_time parse_timestamp parsedatetimebesteffort period_add period_diff previous_day quarter
    sec_to_time second statement_timestamp str_to_date strftime strptime subdate subtime subtractdays subtracthours
    subtractmonths switchoffset sysdate sysdatetime sysdatetimeoffset systimestamp sysutcdatetime time time_add
    time_bucket time_diff time_format time_from_parts time_slice time_sub time_to_sec time_trunc timeadd timediff
    timefromparts timestamp timestamp_add timestamp_diff timestamp_from_parts timestamp_micros timestamp_millis
    timestamp_seconds timestamp_sub timestamp_trunc timestampadd timestampdiff timezone to_date to_days to_iso8601
    to_seconds to_time to_timestamp to_timestamp_ltz to_timestamp_ntz to_timestamp_tz to_unix_timestamp to_unixtime
    to_utc_timestamp todate todatetime todatetime64 today todayofmonth todayofweek todayofyear tohour tointervalday
    tointervalhour tointervalmonth toisoweek tolastdayofmonth tominute tomonday tomonth toquarter tostartofday
    tostartoffifteenminutes tostartoffiveminutes tostartofhour tostartofinterval tostartofminute tostartofmonth
    tostartofquarter tostartofweek tostartofyear totimezone tounixtimestamp toweek toyear toyyyymm toyyyymmdd
    transaction_timestamp try_strptime try_to_timestamp unix_date unix_micros unix_millis unix_seconds unix_timestamp
    unixepoch utc_date utc_time utc_timestamp week week_of_year weekday weekiso weekofyear year yearweek yesterday
""")
_COLLECTIONS = words("""
    all_match any_match array_append array_cat array_compact array_concat array_construct array_contains array_distinct
    array_except array_intersect array_join array_length array_lower array_max array_min array_position array_positions
    array_prepend array_remove array_replace array_reverse array_size array_slice array_sort array_to_json
    array_to_string array_union array_upper arraycount arraydistinct arrayexists arrayfilter arrayjoin arraymap
    arrays_overlap arrays_zip arraysort arraystringconcat arraysum cardinality element_at explode explode_outer flatten
    from_json generate_array generate_date_array generate_series generate_subscripts generate_timestamp_array
    get_json_object get_path has hasall hasany indexof isjson json json_agg json_array json_array_contains
    json_array_elements json_array_elements_text json_array_length json_arrayagg json_build_array json_build_object
    json_contains json_contains_path json_each json_each_text json_extract json_extract_array
    json_extract_array_element_text json_extract_path json_extract_path_text json_extract_scalar json_extract_string
    json_extract_string_array json_format json_group_array json_group_object json_insert json_keys json_length
    json_object json_object_agg json_object_keys json_objectagg json_overlaps json_parse json_patch json_pretty
    json_query json_query_array json_quote json_remove json_replace json_search json_set json_strip_nulls json_table
    json_to_record json_to_recordset json_tree json_tuple json_type json_typeof json_unquote json_valid json_value
    json_value_array jsonb_agg jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array
    jsonb_build_object jsonb_each jsonb_each_text jsonb_extract_path jsonb_extract_path_text jsonb_object_agg
    jsonb_object_keys jsonb_path_exists jsonb_path_query jsonb_path_query_array jsonb_path_query_first jsonb_pretty
    jsonb_set jsonb_strip_nulls jsonb_to_record jsonb_to_recordset jsonb_typeof jsonextract jsonextractbool
    jsonextractfloat jsonextractint jsonextractraw jsonextractstring jsonhas list_aggregate list_contains list_distinct
    list_extract list_filter list_sort list_transform list_value map_entries map_from_entries map_keys map_values
    named_struct object_construct object_keys openjson ordinal parse_json posexplode row_to_json safe_offset
    safe_ordinal sequence size slice sort_array struct_extract struct_pack to_array to_json to_json_string to_jsonb
    to_variant try_element_at try_parse_json tuple unnest
""")

HARMLESS = _AGGREGATES | _CHOICES_AND_CASTS | _NUMBERS | _TEXT | _TIME | _COLLECTIONS

HARMLESS_AS_TABLES = _COLLECTIONS | words("regexp_matches regexp_split_to_table string_split values")
"""Fewer, since a name can mean something else after FROM: there DuckDB's glob lists files."""

HARMLESS_SCHEMAS = {"postgres": "pg_catalog.", "redshift": "pg_catalog.", "bigquery": "safe."}
"""What a dialect may write before a built-in function's name."""
