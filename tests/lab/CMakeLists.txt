gridmark_tests(gridmark::lab)
