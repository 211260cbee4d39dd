# Usage: changed-code.pl PID NAME
#
# Compares the code of the mapped file NAME with the process's memory.  For each instruction that
# differs, other than a no-op, prints its address, function and text, and the number of aligned words
# in which it differs.
use strict;
use warnings;
no warnings 'portable';

my ($process, $name) = @ARGV;
open my $maps, '<', "/proc/$process/maps" or die "maps: $!";
open my $memory, '<:raw', "/proc/$process/mem" or die "mem: $!";
my ($base, $path) = map { m{^(\w+)-.* (/.*/\Q$name\E[^/]*)\n} } <$maps>;
my $bias = `readelf -h '$path'` =~ /Type:\s+DYN/ ? hex $base : 0;

my $function;
open my $listing, '-|', qw(objdump -d --insn-width=15), $path or die "objdump: $!";
while (<$listing>) {
    $function = $1 if /^\w+ <(.*)>:/;
    my ($place, $bytes, $text) = /^ *(\w+):\t(.*)\t(.*)/ or next;
    my ($address, $code) = (hex $place, pack 'H*', $bytes =~ s/ //gr);
    seek $memory, $bias + $address, 0 if tell($memory) != $bias + $address;
    read $memory, my $found, length $code or die "mem: $!";
    next if $found eq $code || $text =~ /nop|xchg +%ax,%ax/;
    my %words = map { ($address + $_) >> 3 => 1 }
        grep { substr($found, $_, 1) ne substr($code, $_, 1) } 0 .. length($code) - 1;
    print "$place $function $text ", scalar keys %words, "\n";
}
