gridmark_tests(gridmark::worker)
add_dependencies(test_worker gridmark)
