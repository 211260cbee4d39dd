# find_package(Hotline) gives one function, which docs/builds.md describes:
#
#   hotline_optimize(TARGET... [PROFILE FILE] [REPLAY FILE_OR_DIR] [OPTIONS OPTION...]
#                    [TRACES FILE... [LDGEN_OPTIONS OPTION...] | ORDER SCRIPT])

cmake_policy(VERSION 3.18...3.25)

get_filename_component(_hotline_bin "${CMAKE_CURRENT_LIST_DIR}/../../../bin" ABSOLUTE)
foreach(_hotline_command hotline ldgen)
    if(NOT TARGET Hotline::${_hotline_command})
        add_executable(Hotline::${_hotline_command} IMPORTED)
        set_target_properties(Hotline::${_hotline_command} PROPERTIES
            IMPORTED_LOCATION "${_hotline_bin}/${_hotline_command}")
    endif()
endforeach()

# The flags hold a hash of `path`, so CMake has to ask for them again when it changes.
function(_hotline_watch path)
    if(IS_DIRECTORY "${path}")
        file(GLOB path CONFIGURE_DEPENDS "${path}/*.remarks")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endfunction()

function(_hotline_flags result options)
    set(compiler "${CMAKE_C_COMPILER}")
    set(arguments "${CMAKE_C_COMPILER_ARG1}")
    if(NOT CMAKE_C_COMPILER_LOADED)
        set(compiler "${CMAKE_CXX_COMPILER}")
        set(arguments "${CMAKE_CXX_COMPILER_ARG1}")
    endif()
    get_target_property(hotline Hotline::hotline IMPORTED_LOCATION)
    execute_process(COMMAND "${hotline}" flags --cc "'${compiler}' ${arguments}" ${options}
        WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
        OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE
        ERROR_VARIABLE complaint RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "hotline_optimize: ${complaint}")
    endif()
    string(REPLACE " " ";" flags "${flags}")
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_hotline_link_with_script target script)
    target_link_options(${target} BEFORE PRIVATE "-Wl,-T,${script}")
endfunction()

# ldgen runs between compiling and linking, on the target's objects and those of `libraries`.
function(_hotline_order target libraries traces options)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}.order")
    set(inputs "$<TARGET_OBJECTS:${target}>" ${libraries})
    list(TRANSFORM traces PREPEND --traces= OUTPUT_VARIABLE trace_options)
    add_custom_command(TARGET ${target} PRE_LINK
        COMMAND Hotline::ldgen ${trace_options} ${options} -o "${stem}.ld" ${inputs}
        BYPRODUCTS "${stem}.ld" COMMAND_EXPAND_LISTS VERBATIM)
    _hotline_link_with_script(${target} "${stem}.ld")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${traces})
endfunction()

function(hotline_optimize)
    cmake_parse_arguments(PARSE_ARGV 0 given "" "PROFILE;REPLAY;ORDER"
        "OPTIONS;TRACES;LDGEN_OPTIONS")
    set(targets ${given_UNPARSED_ARGUMENTS})
    if(NOT targets)
        message(FATAL_ERROR "hotline_optimize: name a target")
    elseif(given_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "hotline_optimize: ${given_KEYWORDS_MISSING_VALUES} needs a value")
    elseif(given_TRACES AND given_ORDER)
        message(FATAL_ERROR "hotline_optimize: give TRACES or ORDER, not both")
    endif()
    foreach(keyword PROFILE REPLAY ORDER TRACES)
        list(TRANSFORM given_${keyword} PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" REGEX "^[^/]")
    endforeach()

    foreach(keyword PROFILE REPLAY)
        if(given_${keyword})
            string(TOLOWER ${keyword} option)
            list(APPEND given_OPTIONS "${option}=${given_${keyword}}")
            _hotline_watch("${given_${keyword}}")
        endif()
    endforeach()
    # Of two source roots, the later counts.
    list(PREPEND given_OPTIONS "source-root=${CMAKE_SOURCE_DIR}")
    _hotline_flags(flags "${given_OPTIONS}")

    set(linked "")
    set(libraries "")
    foreach(target IN LISTS targets)
        if(NOT TARGET ${target})
            message(FATAL_ERROR "hotline_optimize: '${target}' is neither a target nor a keyword")
        endif()
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
        get_target_property(type ${target} TYPE)
        if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
            # Whatever links them needs the runtime and, under LTO, the plugin.
            target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${flags}>")
            if(type STREQUAL STATIC_LIBRARY)
                list(APPEND libraries "$<TARGET_FILE:${target}>")
            else()
                list(APPEND libraries "$<TARGET_OBJECTS:${target}>")
            endif()
        else()
            target_link_options(${target} PRIVATE ${flags})
            list(APPEND linked ${target})
        endif()
    endforeach()

    if((given_TRACES OR given_ORDER) AND NOT linked)
        message(FATAL_ERROR "hotline_optimize: an order needs an executable or a shared library")
    endif()
    foreach(target IN LISTS linked)
        if(given_TRACES)
            _hotline_order(${target} "${libraries}" "${given_TRACES}" "${given_LDGEN_OPTIONS}")
        elseif(given_ORDER)
            _hotline_link_with_script(${target} "${given_ORDER}")
            set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${given_ORDER}")
        endif()
    endforeach()
endfunction()
