// Usage: driver FILE ROUNDS [find|extract|replace PATTERN]...
//
// Applies each pattern to all of the file, with ^ and $ matching at each line, and prints a
// summary.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "re2/re2.h"

// The total length of all matches and of their first few groups.
static size_t find_all(const std::string &text, const RE2 &pattern, int groups)
{
    std::vector<re2::StringPiece> found(1 + groups);
    size_t total = 0, at = 0;
    while (at < text.size() &&
           pattern.Match(text, at, text.size(), RE2::UNANCHORED, found.data(), found.size())) {
        for (re2::StringPiece part : found)
            total += part.size();
        at = found[0].end() - text.data() + found[0].empty();
    }
    return total;
}

static size_t replace_all(std::string text, const RE2 &pattern)
{
    RE2::GlobalReplace(&text, pattern, "<\\1>");
    return text.size();
}

static size_t run(const std::string &job, const RE2 &pattern, const std::string &text)
{
    if (job == "replace")
        return replace_all(text, pattern);
    return find_all(text, pattern, job == "extract" ? pattern.NumberOfCapturingGroups() : 0);
}

int main(int argc, char **argv)
{
    std::string text;
    if (argc < 3 || !std::getline(std::ifstream(argv[1]), text, '\0'))
        return 1;
    for (int i = 3; i + 1 < argc; i += 2) {
        size_t total = 0;
        for (int round = std::stoi(argv[2]); round > 0; round--) {
            RE2 pattern(std::string("(?m)") + argv[i + 1]);
            if (!pattern.ok())
                return 1;
            total += run(argv[i], pattern, text);
        }
        std::cout << total << '\n';
    }
}
