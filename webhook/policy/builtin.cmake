# Builds each policies/NAME/policy.yaml into the binary, as the table that builtin.h declares.
file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/policies/*/policy.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped})

set(arrays "")
set(rows "")
foreach(path IN LISTS shipped)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/policies ${path})
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND rows "    {\"@builtin/${name}\", {(const char *)${array}, sizeof ${array}}, true},\n")
endforeach()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/builtin.c)
file(GENERATE OUTPUT ${generated} CONTENT
     "#include \"policy/builtin.h\"\n${arrays}const pq_file pq_builtin_files[] = {\n${rows}    {0},\n};\n")
target_sources(pq_policy PRIVATE ${generated})
