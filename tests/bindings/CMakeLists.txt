# Debian's packages of gRPC and NumPy are for its own Python, which may not be the first on the path.
find_program(ISOSTEP_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(ISOSTEP_DOTNET dotnet)
set(python_folder ${PROJECT_BINARY_DIR}/python)

function(add_binding_test name)
  add_test(NAME Bindings.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Bindings.${name} PROPERTIES LABELS bindings TIMEOUT 600 ENVIRONMENT
    "ISOSTEP_TEST_BUILD=${PROJECT_BINARY_DIR};ISOSTEP_DOTNET=${ISOSTEP_DOTNET};PYTHONPATH=${python_folder};ISOSTEP_LIBRARY=$<TARGET_FILE:isostep_c>")
endfunction()

function(add_python_test name file)
  add_binding_test(${name} ${ISOSTEP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(Bindings.${name} PROPERTIES FIXTURES_REQUIRED "python;${ARGN}")
endfunction()

add_binding_test(pip_install ${ISOSTEP_PYTHON} -m pip install --quiet --upgrade --no-index --no-deps
  --no-build-isolation --target ${python_folder} ./client/python)
set_tests_properties(Bindings.pip_install PROPERTIES FIXTURES_SETUP python)
add_python_test(python_world python_world_test.py)
add_python_test(python_server python_server_test.py)
add_python_test(compatibility ../compatibility/released_test.py)

if(ISOSTEP_DOTNET)
  add_binding_test(dotnet_build ${ISOSTEP_DOTNET} build --nologo --disable-build-servers
    --configuration Release tests/bindings/csharp)
  set_tests_properties(Bindings.dotnet_build PROPERTIES FIXTURES_SETUP dotnet)
  add_python_test(csharp csharp_test.py dotnet)
  if(ISOSTEP_BUILD_WEB)
    add_python_test(five_languages five_languages_test.py dotnet)
    # A replica that fell behind the clock would be made a thin client.
    set_tests_properties(Bindings.five_languages PROPERTIES RUN_SERIAL ON)
  endif()
endif()
