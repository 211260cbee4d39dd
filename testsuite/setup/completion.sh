# Bash completion, called as bash calls it.
# shellcheck source=../../.packaging/completion.bash
source "$BUILD/share/bash-completion/completions/hotline"

# completes NAME EXPECTED WORD...: the last word is the one being typed.
completes() {
    COMP_WORDS=("${@:3}")
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    "_$3" "$3" "${COMP_WORDS[-1]#=}" "${COMP_WORDS[-2]}" || true
    expect_equal "$1" "$2" "${COMPREPLY[*]}"
}

completes "a command" record hotline rec
completes "its option" --append hotline record --ap
completes "one that has a short form" --output hotline merge --ou
completes "one that shares its line" --bad hotline bisect --ba
completes "an action" measure hotline sched m
completes "the action's option" --epsilon hotline sched analyze --e
completes "plugin options" 'probes probe-sections= profile= promote=' hotline flags pro
completes "their values" 'function module' hotline flags replay-scope =
completes "a value that was begun" always hotline flags replay-fallback = a
completes "a parameter" inline-max-growth= hotline flags param = inline-max
completes "a file is left to bash" '' hotline flags profile = p
completes "so is the recorded command" '' hotline record -- ./app --ap
completes "ldgen" --page-size ldgen --pa
completes "its option for huge pages" --huge-pages ldgen --hu
