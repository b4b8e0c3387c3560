# Two components, each a whole gridmark: `staff`, which is what `cmake --install` gives, and `student`, which has nothing
# hidden.
set(top ${PROJECT_SOURCE_DIR})
set(program ${PROJECT_BINARY_DIR}/bin/gridmark)

install(DIRECTORY ${top}/docs ${top}/examples DESTINATION share/doc/gridmark)
install(FILES ${top}/README.md ${top}/CHANGELOG.md ${top}/LICENSE DESTINATION share/doc/gridmark)

# The students' files are those of a handout, which a test proves free of solutions and hidden cases.
set(handout ${CMAKE_CURRENT_BINARY_DIR}/handout)
set(for_students COMPONENT student EXCLUDE_FROM_ALL)
install(CODE "file(REMOVE_RECURSE \"${handout}\")
              execute_process(COMMAND \"${program}\" handout --out \"${handout}\" COMMAND_ERROR_IS_FATAL ANY)"
        ${for_students})
install(DIRECTORY ${handout}/kit/ DESTINATION . USE_SOURCE_PERMISSIONS ${for_students})
install(DIRECTORY ${handout}/labs DESTINATION share/doc/gridmark ${for_students})
install(FILES ${top}/LICENSE ${top}/docs/students.md DESTINATION share/doc/gridmark ${for_students})

set(completion ${CMAKE_CURRENT_BINARY_DIR}/completion/gridmark)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/completion)
foreach(component "COMPONENT;staff" "${for_students}")
  install(CODE "execute_process(COMMAND \"${program}\" completion OUTPUT_FILE \"${completion}\" COMMAND_ERROR_IS_FATAL ANY)"
          ${component})
  install(FILES ${completion} DESTINATION share/bash-completion/completions ${component})
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/by_generator.cmake)
set(CPACK_OUTPUT_FILE_PREFIX ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME gridmark-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Autograder and teaching lab kit for CUDA")
set(CPACK_PACKAGE_DESCRIPTION "Grades CUDA labs with a GPU or without one. It needs the nvcc of CUDA 12 or 13, or pip to fetch one.")
set(CPACK_PACKAGE_CONTACT "the gridmark authors")
set(CPACK_RESOURCE_FILE_LICENSE ${top}/LICENSE)
set(CPACK_COMPONENTS_ALL staff student)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-pip)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_STAFF_PACKAGE_NAME gridmark)
set(CPACK_DEBIAN_STUDENT_PACKAGE_NAME gridmark-student)
set(CPACK_DEBIAN_STAFF_PACKAGE_CONFLICTS gridmark-student)
set(CPACK_DEBIAN_STUDENT_PACKAGE_CONFLICTS gridmark)
include(CPack)
