/* { dg-do run } */
/* { dg-hotline "verbose" } */
/* { dg-options "-fdump-tree-optimized" } */
/* { dg-also-with "-flto" } */
#warning hi /* { dg-message "hi" } */
int puts(const char*);
int main(){puts("yo");}
/* { dg-output "yo" } */
/* { dg-final { scan-function main "call.*puts" } } */
/* { dg-final { scan-function-not nope "call.*puts" } } */
/* { dg-final { scan-dump-times optimized {puts \(} 1 } } */
