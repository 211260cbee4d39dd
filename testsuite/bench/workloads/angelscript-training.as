// Training: a bank simulation, sorting, and building text.
uint state = 1;

uint random(uint limit)
{
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

interface Event
{
    int apply(Bank@ bank);
}

class Account
{
    string owner;
    double balance = 0;
    array<int> history;
}

class Bank
{
    dictionary accounts;

    Account@ open(const string &in owner)
    {
        Account@ account;
        if (!accounts.get(owner, @account)) {
            @account = Account();
            account.owner = owner;
            accounts.set(owner, @account);
        }
        return account;
    }
}

class Deposit : Event
{
    string owner = "customer" + random(500);
    int amount = random(1000);

    int apply(Bank@ bank)
    {
        Account@ account = bank.open(owner);
        account.balance += amount * 1.01;
        account.history.insertLast(amount);
        if (account.history.length() > 20)
            account.history.removeAt(0);
        return amount;
    }
}

class Audit : Event
{
    int apply(Bank@ bank)
    {
        array<int> copy = bank.open("customer" + random(500)).history;
        copy.sortAsc();
        return copy.isEmpty() ? 0 : copy[copy.length() / 2];
    }
}

int collatz(int64 n)
{
    return n == 1 ? 0 : 1 + collatz(n % 2 == 0 ? n / 2 : 3 * n + 1);
}

int main()
{
    Bank bank;
    int64 total = 0;
    for (int i = 0; i < 200000; i++) {
        Event@ event;
        if (random(5) == 0)
            @event = Audit();
        else
            @event = Deposit();
        total += event.apply(bank);
    }
    for (int i = 1; i < 20000; i++)
        total += collatz(i);
    for (int round = 0; round < 300; round++) {
        string report;
        for (int i = 0; i < 200; i++)
            report += formatInt(random(100000), "0", 6) + (i % 10 == 9 ? "\n" : ",");
        array<string> lines = report.split("\n");
        for (uint i = 0; i < lines.length(); i++)
            total += lines[i].findFirst("42") + lines[i].substr(3, 9).length();
    }
    print("" + total + "\n");
    return 0;
}
