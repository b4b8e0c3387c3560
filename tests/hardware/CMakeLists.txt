gridmark_tests(gridmark::sim gridmark::compile)
