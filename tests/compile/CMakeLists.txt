gridmark_tests(gridmark::compile)
