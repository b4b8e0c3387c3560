gridmark_tests(gridmark::evidence gridmark::sandbox)
add_dependencies(test_cli gridmark)
