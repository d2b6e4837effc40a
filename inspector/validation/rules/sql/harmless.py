"""Built-in functions that only compute: they read no file, table or setting, change nothing and never wait."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_AGGREGATES = words("""
    any_value approx_count_distinct approx_distinct approx_percentile approx_quantiles arbitrary arg_max arg_min argmax
    argmin array_agg avg avgif bit_and bit_or bit_xor bool_and bool_or collect_list collect_set corr count count_big
    count_if countif covar_pop covar_samp cume_dist dense_rank every first_value group_concat grouparray grouping
    grouping_id lag last last_value lead listagg logical_and logical_or max max_by median min min_by mode nth_value
    ntile percent_rank percentile percentile_approx percentile_cont percentile_disc quantile quantile_cont
    quantile_disc rank ratio_to_report regr_intercept regr_r2 regr_slope row_number std stddev stddev_pop stddev_samp
    stdev stdevp string_agg sum sumif total uniq uniqexact var var_pop var_samp variance varp
""")
_CHOICES_AND_CASTS = words("""
    cast choose coalesce convert decode greatest if iff ifnull iif isnull isnumeric least likely nullif nullifzero nvl
    nvl2 safe_cast to_boolean to_char to_decimal to_number to_varchar tofloat64 toint32 toint64 tostring try_cast
    try_convert try_to_date try_to_number typeof unlikely zeroifnull
""")
_NUMBERS = words("""
    abs acos acosh asin asinh atan atan2 atanh cbrt ceil ceiling cos cosh cot degrees div div0 exp floor gcd isnan lcm
    ln log log10 log2 mod newid pi pow power radians rand random round safe_divide sign sin sinh sqrt square tan tanh
    trunc truncate width_bucket gen_random_uuid uuid
""")
_TEXT = words("""
    ascii bit_length btrim char char_length character_length charindex chr concat concat_ws contains crc32 datalength
    difference elt encode ends_with endswith field find_in_set format glob hex initcap instr lcase left len length
    levenshtein locate lower lpad ltrim md5 mid normalize octet_length overlay patindex phraseto_tsquery
    plainto_tsquery position printf quote regexp_contains regexp_count regexp_extract regexp_extract_all regexp_instr
    regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr
    repeat replace replicate reverse right rpad rtrim sha1 sha2 sha256 similarity soundex space split split_part
    starts_with startswith str strcmp string_split string_to_array strpos stuff substr substring substring_index to_hex
    to_tsquery to_tsvector translate trim ts_headline ts_rank ts_rank_cd ucase unaccent unhex unicode upper
    websearch_to_tsquery
""")
_TIME = words("""
    add_months adddate addtime age clock_timestamp convert_timezone convert_tz curdate current_date current_datetime
    current_time current_timestamp curtime date date_add date_bin date_diff date_format date_parse date_part date_sub
    date_trunc dateadd datediff datefromparts datename datepart datetime datetime_add datetime_diff datetime_sub
    datetime_trunc datetrunc day dayname dayofmonth dayofweek dayofyear eomonth epoch extract format_date
    format_datetime format_timestamp from_days from_unixtime getdate getutcdate hour isfinite julianday justify_days
    justify_hours justify_interval last_day localtime localtimestamp make_date make_interval make_time make_timestamp
    makedate minute month monthname months_between next_day now parse_date parse_timestamp quarter sec_to_time second
    str_to_date strftime strptime subdate sysdate sysdatetime systimestamp sysutcdatetime time time_bucket time_format
    time_to_sec timediff timestamp timestamp_add timestamp_diff timestamp_millis timestamp_seconds timestamp_sub
    timestamp_trunc timestampadd timestampdiff timezone to_date to_days to_timestamp to_unixtime todate todatetime today
    tostartofday tostartofhour tostartofmonth tostartofweek toyear toyyyymm unix_timestamp unixepoch utc_date
    utc_timestamp week weekday weekofyear year yearweek yesterday
""")
_COLLECTIONS = words("""
    array_append array_cat array_concat array_contains array_distinct array_join array_length array_position
    array_remove array_size array_sort array_to_json array_to_string cardinality element_at explode flatten
    generate_array generate_date_array generate_series get_json_object has json json_agg json_array
    json_array_elements json_array_elements_text json_array_length json_arrayagg json_build_array json_build_object
    json_contains json_each json_each_text json_extract json_extract_path json_extract_path_text json_extract_scalar
    json_extract_string json_group_array json_group_object json_insert json_keys json_length json_object
    json_object_agg json_object_keys json_objectagg json_patch json_query json_quote json_remove json_replace json_set
    json_tree json_type json_typeof json_unquote json_valid json_value jsonb_agg jsonb_array_elements
    jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each jsonb_each_text
    jsonb_extract_path jsonb_extract_path_text jsonb_object_agg jsonb_object_keys jsonb_path_exists jsonb_path_query
    jsonb_pretty jsonb_set jsonb_typeof list_contains map_keys map_values named_struct object_construct ordinal
    parse_json row_to_json safe_offset safe_ordinal size to_json to_json_string to_jsonb unnest
""")

HARMLESS = _AGGREGATES | _CHOICES_AND_CASTS | _NUMBERS | _TEXT | _TIME | _COLLECTIONS

HARMLESS_AS_TABLES = _COLLECTIONS | words("regexp_matches regexp_split_to_table string_split values")
"""Fewer, since a name can mean something else after FROM: there DuckDB's glob lists files."""
