-- What training never runs: JSON, window functions, dates, text functions and triggers.
CREATE TABLE event(id INTEGER PRIMARY KEY, body TEXT, day TEXT);
CREATE TABLE tally(kind INTEGER PRIMARY KEY, total INT) WITHOUT ROWID;
CREATE TRIGGER counted AFTER INSERT ON event BEGIN
  INSERT INTO tally VALUES(new.id % 97, 1) ON CONFLICT DO UPDATE SET total = total + 1;
END;
WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 120000)
INSERT INTO event
SELECT i, json_object('n', i, 'tags', json_array('a' || i % 7, i % 11, json_object('deep', i % 13))),
       datetime(1600000000 + i * 977, 'unixepoch') FROM s;
SELECT sum(total) AS checksum FROM tally;
SELECT sum(json_extract(body, '$.tags[2].deep')) AS checksum FROM event;
SELECT sum(length(json_patch(json_set(body, '$.m', id), '{"n":null}'))) AS checksum FROM event;
SELECT count(*) AS checksum FROM event, json_tree(body) WHERE type = 'integer';
SELECT sum(a + b + c) AS checksum FROM (
  SELECT sum(id) OVER (ORDER BY id ROWS 20 PRECEDING) AS a, lag(id, 3, 0) OVER (ORDER BY id) AS b,
         dense_rank() OVER (ORDER BY id) AS c FROM event);
SELECT sum(strftime('%j', day, '+1 month', 'weekday 3') + unixepoch(day, 'start of year') % 7) AS checksum
FROM event;
SELECT sum(length(hex(replace(upper(body), 'TAGS', 'x'))) + instr(trim(body, '{}'), 'deep') +
           length(quote(body)) + (body GLOB '*[3-5],*')) AS checksum FROM event;
