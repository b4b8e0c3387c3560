gridmark_tests(gridmark::batch gridmark::lms gridmark::similarity)
add_dependencies(test_term gridmark)
