"""What surrounds the tabs: bars, menus, banners, and opening and saving files."""
