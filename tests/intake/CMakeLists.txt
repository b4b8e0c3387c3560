gridmark_tests(gridmark::intake)
