# Turns a command's --help into a man page.  Variables: page, summary, version, see_also.
#
# Help text is "Usage:" lines and then prose, in which a line that ends in a colon after a blank
# one is a heading.  A line indented by two, or an option, starts an entry, whose description
# follows after two spaces or on deeper lines.  Other indented lines are examples.

function escape(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\\\-", text)
    gsub(/'/, "\\\\(aq", text)
    return "\\&" text
}

function enter(new_state) {
    if (state == "example" && new_state != state)
        print ".EE\n.RE"
    if (state == "usage" && new_state != state)
        print ".fi\n.SH DESCRIPTION"
    state = new_state
}

function start_entry(text,    term, rest) {
    enter("entry")
    term = text
    # The longest terms leave only one space before their description.
    if (match(text, /  +/) || (text ~ /^-/ && match(text, / [a-z]+ [a-z]/) && (RLENGTH = 1))) {
        term = substr(text, 1, RSTART - 1)
        rest = substr(text, RSTART + RLENGTH)
    }
    print ".TP\n\\fB" escape(term) "\\fR"
    if (rest != "")
        print escape(rest)
}

BEGIN {
    print ".TH " toupper(page) " 1 \"\" \"Hotline " version "\" \"Hotline manual\"\n.nr HY 0\n.nh\n.ad l"
    print ".SH NAME\n" page " \\- " escape(summary) "\n.SH SYNOPSIS\n.nf"
    state = "usage"
}

{
    text = $0
    sub(/^(Usage:)? */, "", text)
    indent = length($0) - length(text)
    after_blank = blank
    blank = text == ""
}

blank { next }

state == "usage" && indent { print escape(text); next }

!indent && after_blank && text ~ /^[^.]*:$/ {
    enter("heading")
    print ".SS " escape(substr(text, 1, length(text) - 1))
    examples = text ~ /^Example/
    next
}

!indent {
    if (state != "prose" || after_blank) {
        enter("prose")
        print ".PP"
    }
    print escape(text)
    examples = text ~ /:$/
    next
}

!examples && (indent == 2 || (indent <= 6 && text ~ /^--/)) { start_entry(text); next }

state == "entry" {
    if (text ~ /^[a-z-]+: /)
        print ".br"
    print escape(text)
    next
}

{
    if (state != "example") {
        enter("example")
        print ".PP\n.RS\n.EX"
    }
    print escape(text)
}

END {
    enter("end")
    print ".SH \"EXIT STATUS\"\n0 on success, 1 on failure, and 2 for wrong usage."
    if (page ~ /^hotline-(record|trace)$/)
        print "If the command that it ran failed, that command's status."
    print ".SH \"SEE ALSO\"\n" escape(see_also)
    print ".PP\nThe manual, in share/doc/hotline under the installation's prefix."
}
