add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/try-packages ${PROJECT_BINARY_DIR})
add_test(NAME packaged_glibc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-glibc ${PROJECT_BINARY_DIR}/packages)
set_tests_properties(packages packaged_glibc PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME rubric_schema COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py $<TARGET_FILE:gridmark>)
add_test(NAME course_schema COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/course_schema_test.py $<TARGET_FILE:gridmark>)
add_test(NAME lab_schema COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/lab_schema_test.py $<TARGET_FILE:gridmark>)
