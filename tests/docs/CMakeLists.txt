add_test(NAME docs_references COMMAND ${NODE_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/references.mjs)
add_test(NAME docs_snippets COMMAND ${NODE_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/snippets.mjs)
set_tests_properties(docs_snippets PROPERTIES ENVIRONMENT
                     "MYRIAD=$<TARGET_FILE:myriad_cli>;MYRIAD_TUTORIAL=$<TARGET_FILE:example_tutorial>")
