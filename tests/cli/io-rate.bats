#!/usr/bin/env bats

load helpers

reads() {
    range read 0 100 1 io '"payload":1000'
    range read 50 150 2 io '"payload":3000'
    range task 60 70 3 other '"payload":7'
    range read 160 190 1 io
    range read 200 200 1 io '"payload":500'
}

@test "rates over summed time and over wall time" {
    same "$(reads | io-rate --match read |
        rows io reads with_payload without_payload bytes sum_ns union_ns sum_gbps union_gbps)" \
        '4 3 1 4500 200 150 22.5 30'
}

@test "lists each read when there are few" {
    same "$(reads | io-rate --match read | rows reads tid bytes dur_ns gbps)" \
        $'1 1000 100 10\n2 3000 100 30\n1 - 30 -\n1 500 0 -'
    same "$(reads | io-rate --match read --list 3 | records table id)" io
}

@test "without --match, ranges with a payload are reads, and names are told apart" {
    same "$(reads | io-rate | rows io_names name reads bytes)" $'read 3 4500\ntask 1 7'
    same "$(reads | io-rate --domain other | rows io bytes)" 7
}

@test "an empty result is explained" {
    reads >in
    contains "$(io-rate --domain absent in | records note text)" 'the profile has io, other'
    contains "$(io-rate --match write in | records note text)" 'no reads'
    contains "$(range read 1 2 | io-rate -i --match READ | records note text)" 'no read carries'
    same "$(io-rate --match write in | rows io reads bytes sum_gbps)" '0 0 -'
}

@test "warns of nested reads and of payloads that are no byte counts" {
    {
        range outer 0 100 1 io '"payload":10' && range inner 5 95 1 io '"payload":10.0'
        range odd 200 201 1 io '"payload":-1' && range odd 202 203 1 io '"payload":2.5'
    } | io-rate >out
    same "$(rows io with_payload bytes <out)" '2 20'
    contains "$(records note text <out)" '2 reads whose payload is negative'
    contains "$(records note text <out)" 'counted twice: 1 read inside another'
}
