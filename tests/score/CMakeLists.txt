gridmark_tests(gridmark::yardstick)
