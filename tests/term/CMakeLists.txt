gridmark_tests(gridmark::batch gridmark::lms gridmark::similarity)
