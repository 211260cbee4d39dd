// Usage: driver FILE update|reverse ROUNDS
//
// Stores the lines of a file.  Each round of `update` indexes their words, looks some up and
// deletes some; each round of `reverse` reads the database backwards.  Prints a checksum of what
// was read.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "helpers/memenv/memenv.h"
#include "leveldb/db.h"
#include "leveldb/env.h"
#include "leveldb/filter_policy.h"
#include "leveldb/write_batch.h"

using Lines = std::vector<std::string>;
using Cursor = std::unique_ptr<leveldb::Iterator>;

// Keeps files in memory, and compacts when told to rather than in a thread, so that runs are alike.
class SerialEnv : public leveldb::EnvWrapper
{
public:
    SerialEnv() : EnvWrapper(leveldb::NewMemEnv(Default())) {}
    void Schedule(void (*function)(void *), void *argument) override { job = {function, argument}; }

    void catch_up()
    {
        while (auto function = std::exchange(job.first, nullptr))
            function(job.second);
    }

private:
    std::pair<void (*)(void *), void *> job;
};

static SerialEnv env;
static leveldb::DB *db;
static size_t checksum;

static void check(const leveldb::Status &status)
{
    if (!status.ok() && !status.IsNotFound()) {
        std::cerr << status.ToString() << '\n';
        std::exit(1);
    }
    env.catch_up();
}

static void note(leveldb::Slice data)
{
    checksum = checksum * 31 + data.size() + (data.empty() ? 0 : data[data.size() - 1]);
}

static Lines words_of(const std::string &line)
{
    Lines words;
    auto is_letter = [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; };
    for (auto end = line.begin(); end != line.end();) {
        auto start = std::find_if(end, line.end(), is_letter);
        end = std::find_if_not(start, line.end(), is_letter);
        if (end - start > 3)
            words.emplace_back(start, end);
    }
    return words;
}

static void update(const Lines &lines, size_t round)
{
    std::string value;
    for (size_t i = 0; i < lines.size(); i++) {
        std::string number = std::to_string(i);
        Lines words = words_of(lines[i]);
        leveldb::WriteBatch batch;
        for (const std::string &word : words)
            if ((i + round) % 5 == 0)
                batch.Delete(word + ':' + number);
            else
                batch.Put(word + ':' + number, number);
        check(db->Write({}, &batch));

        if (i % 8 != round % 8 || words.empty())
            continue;
        Cursor cursor(db->NewIterator({}));
        cursor->Seek(words[0] + ':');
        for (int left = 8; left > 0 && cursor->Valid(); left--, cursor->Next()) {
            check(db->Get({}, cursor->value(), &value));
            note(value);
        }
    }
    Cursor cursor(db->NewIterator({}));
    for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next())
        note(cursor->key());
}

static void reverse()
{
    Cursor cursor(db->NewIterator({}));
    for (cursor->SeekToLast(); cursor->Valid(); cursor->Prev())
        note(cursor->value());
    env.catch_up();
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 1;
    Lines lines;
    std::ifstream file(argv[1]);
    for (std::string line; std::getline(file, line);)
        lines.push_back(line);

    // A small buffer makes this much data reach several levels.
    leveldb::Options options;
    options.env = &env;
    options.create_if_missing = true;
    options.write_buffer_size = 256 << 10;
    options.filter_policy = leveldb::NewBloomFilterPolicy(10);
    check(leveldb::DB::Open(options, "database", &db));
    for (size_t i = 0; i < lines.size(); i++)
        check(db->Put({}, std::to_string(i), lines[i]));

    for (int round = 0; round < std::stoi(argv[3]); round++)
        if (argv[2] == std::string("update"))
            update(lines, round);
        else
            reverse();
    env.catch_up();
    delete db;
    std::cout << checksum << '\n';
    return lines.empty();
}
