gridmark_tests(gridmark::diagnose gridmark::compile)
