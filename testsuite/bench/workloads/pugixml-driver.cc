// Usage: driver rewrite ROUNDS FILE...
//        driver query ROUNDS FILE XPATH...
//
// `rewrite` parses each file, reads and edits its tree, and writes it out.  Both print checksums.
#include <fstream>
#include <iostream>
#include <string>

#include "pugixml.hpp"

// Takes the place of an output file.
struct Checksum : pugi::xml_writer {
    size_t sum = 0;

    void write(const void *data, size_t size) override
    {
        for (size_t i = 0; i < size; i += 64)
            sum = sum * 31 + static_cast<const unsigned char *>(data)[i];
        sum += size;
    }
};

// Drops descriptions, and notes on each large element how many it holds.  Returns that number.
static unsigned edit(pugi::xml_node element, size_t &sum)
{
    unsigned count = 1;
    for (pugi::xml_attribute attribute : element.attributes())
        sum += attribute.as_uint();
    sum += element.text().as_uint() + *element.attribute("name").value();
    element.remove_child("description");
    for (pugi::xml_node child : element.children())
        if (child.type() == pugi::node_element)
            count += edit(child, sum);
    if (count > 4)
        element.append_child("summary").append_attribute("elements") = count;
    return count;
}

static bool rewrite(int rounds, const char *path)
{
    std::string text;
    std::getline(std::ifstream(path), text, '\0');
    Checksum output;
    for (int round = 0; round < rounds; round++) {
        pugi::xml_document document;
        if (!document.load_buffer(text.data(), text.size()))
            return false;
        edit(document.document_element(), output.sum);
        document.save(output, "  ", round % 2 ? pugi::format_raw : pugi::format_indent);
    }
    std::cout << output.sum << '\n';
    return true;
}

static void query(int rounds, const pugi::xml_document &document, const char *expression)
{
    size_t sum = 0;
    for (int round = 0; round < rounds; round++)
        for (pugi::xpath_node found : document.select_nodes(expression))
            sum = sum * 31 + found.parent().offset_debug();
    std::cout << sum << '\n';
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 1;
    int rounds = std::stoi(argv[2]);
    if (argv[1] == std::string("rewrite")) {
        for (int i = 3; i < argc; i++)
            if (!rewrite(rounds, argv[i]))
                return 1;
    } else {
        pugi::xml_document document;
        if (!document.load_file(argv[3]))
            return 1;
        for (int i = 4; i < argc; i++)
            query(rounds, document, argv[i]);
    }
}
