gridmark_tests(gridmark::simulate)
