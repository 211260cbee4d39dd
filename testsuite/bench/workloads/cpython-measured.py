"""The measured workload: library code at work on argparse's source."""
import ast
import difflib
import fractions
import heapq
import io
import pathlib
import pprint
import textwrap
import tokenize


def work(source: str) -> int:
    rewritten = ast.unparse(ast.parse(source))
    compile(source, "argparse", "exec")
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    matcher = difflib.SequenceMatcher(
        None, source.split()[:6000], rewritten.split()[:6000])
    table = {i: [str(i) * 5, (i, {i})] * 4 for i in range(1200)}
    ratios = (fractions.Fraction(i, i % 17 + 1) for i in range(20000))
    merged = heapq.merge(*[range(i, 60000, 7) for i in range(7)])
    return (sum(1 for _ in tokens) + len(matcher.get_opcodes())
            + len(pprint.pformat(table)) + len(textwrap.wrap(source))
            + int(sum(ratios)) + sum(merged))


text = pathlib.Path(ast.__file__).with_name("argparse.py").read_text()
print(sum(work(text) for _ in range(4)))
