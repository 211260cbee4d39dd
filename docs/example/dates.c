/* Dates and durations, as seconds. */
#include "logq.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LONGEST_TEXT = 64 };

static const struct unit {
    const char *name;
    double seconds;
} units[] = {{"d", DAY}, {"h", HOUR}, {"m", MINUTE}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {0}};

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static double days_since_1970(int year, int month, int day)
{
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    int past = year - 1, leap_days = past / 4 - past / 100 + past / 400 - 477;
    return 365.0 * (year - 1970) + leap_days + before[month - 1] + (month > 2 && is_leap(year)) +
           day - 1;
}

static int month_called(const char *name)
{
    static const char names[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    const char *found = strstr(names, name);
    return found && (found - names) % 3 == 0 ? (int)(found - names) / 3 + 1 : 0;
}

static int zone_offset(const char *text)
{
    char sign;
    int hours, minutes;
    if (sscanf(text, " %c%2d:%2d", &sign, &hours, &minutes) != 3 &&
        sscanf(text, " %c%2d%2d", &sign, &hours, &minutes) != 3)
        return 0;
    return (sign == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
}

/* 2023-10-10T13:55:36.5+02:00, or 10/Oct/2023:13:55:36 +0200; the time may be left out. */
struct value parse_date(struct value text)
{
    char copy[LONGEST_TEXT], name[4];
    int year = 0, month = 0, day = 0, hours = 0, minutes = 0, used = 0, more = 0;
    double seconds = 0;
    snprintf(copy, sizeof copy, "%.*s", (int)text.length, text.text);
    if (sscanf(copy, "%2d/%3s/%4d%n", &day, name, &year, &used) == 3)
        month = month_called(name);
    else if (sscanf(copy, "%4d-%2d-%2d%n", &year, &month, &day, &used) != 3)
        return (struct value){NOTHING};
    if (month < 1 || month > 12 || day < 1 || day > 31 ||
        (copy[used] &&
         sscanf(copy + used, "%*c%2d:%2d:%lf%n", &hours, &minutes, &seconds, &more) != 3))
        return (struct value){NOTHING};
    return make_number(days_since_1970(year, month, day) * DAY + hours * HOUR + minutes * MINUTE +
                       seconds - zone_offset(copy + used + more));
}

/* 1h30m, or 250ms. */
struct value parse_duration(struct value text)
{
    char copy[LONGEST_TEXT];
    double seconds = 0;
    snprintf(copy, sizeof copy, "%.*s", (int)text.length, text.text);
    for (char *at = copy; *at;) {
        double amount = strtod(at, &at);
        size_t length = strspn(at, "dhmsu");
        const struct unit *unit = units;
        while (unit->name && (strlen(unit->name) != length || strncmp(at, unit->name, length) != 0))
            unit++;
        if (!unit->name)
            return (struct value){NOTHING};
        seconds += amount * unit->seconds;
        at += length;
    }
    return make_number(seconds);
}

/* The two largest units that are not zero. */
struct value format_duration(double seconds, struct arena *arena)
{
    char *text = arena_take(arena, LONGEST_TEXT);
    int length = 0, parts = 0;
    if (seconds < 0 || seconds > 1e12)
        return (struct value){NOTHING};
    for (const struct unit *unit = units; unit->name && parts < 2; unit++) {
        double amount = floor(seconds / unit->seconds);
        if (amount > 0) {
            length += sprintf(text + length, "%.0f%s", amount, unit->name);
            seconds -= amount * unit->seconds;
            parts++;
        }
    }
    return length ? make_string(text, (size_t)length) : make_string("0s", 2);
}
