gridmark_tests(gridmark::lab gridmark::sandbox)
