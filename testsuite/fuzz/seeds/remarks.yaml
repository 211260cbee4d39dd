--- !Passed
Pass:            inline
DebugLoc:        { File: "caf\u00e9.cc", Line: 4, 
                   Column: 10 }
Hotness:         30
Args:
  - String:          ''''
  - Callee:          _ZZ3runiENK3$_1clEi
    DebugLoc:        { File: u.cc, Line: 2, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          _Z3runi
  - String:          ''' with (cost=5) at callsite '
  - String:          'operator<<int>:1:2 @ run:3:4;'
...
--- !Analysis
Pass:            asm-printer
Args:
  - String:          |
      two
      lines
...
