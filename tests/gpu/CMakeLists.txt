gridmark_tests(gridmark::gpu)
