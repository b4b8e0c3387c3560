gridmark_tests(gridmark::report)
