# What `cmake --install` puts where, and the Debian package that `cpack` makes of the same files.
include(GNUInstallDirs)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS pratique)
install(DIRECTORY policies/ DESTINATION ${data}/pratique/policies)
install(DIRECTORY docs/schemas/ DESTINATION ${data}/pratique/schemas)

# The program prints its own manual page and completions, so they cannot fall behind its flags.
function(install_printed name folder)
  set(path ${PROJECT_BINARY_DIR}/printed/${name})
  add_custom_command(OUTPUT ${path} COMMAND pratique ${ARGN} > ${path} DEPENDS pratique)
  target_sources(printed PRIVATE ${path})
  install(FILES ${path} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING AND NOT PRATIQUE_SANITIZE AND NOT PRATIQUE_FUZZ)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  add_custom_target(printed ALL)
  install_printed(pratique.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
  install_printed(pratique ${data}/bash-completion/completions completion bash)
  install_printed(_pratique ${data}/zsh/vendor-completions completion zsh)
  install_printed(pratique.fish ${data}/fish/vendor_completions.d completion fish)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pratique project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Judges Kubernetes objects by policies written in CEL: at admission, in a
repository before the merge, and among what a cluster already stores.")
# dpkg-shlibdeps finds the libraries. It cannot see that CEL's timestamps read time zones from files.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
include(CPack)
