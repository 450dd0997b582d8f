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

@test "warns of payloads that are no byte counts" {
    {
        range read 5 95 1 io '"payload":10.0'
        range odd 200 201 1 io '"payload":-1'
        range odd 202 203 1 io '"payload":2.5'
    } | io-rate >out
    same "$(rows io with_payload bytes <out)" '1 10'
    contains "$(records note text <out)" '2 reads whose payload is negative'
}

# sized NAME START END BYTES [TID]
sized() {
    range "$1" "$2" "$3" "${5:-1}" io "\"payload\":$4"
}

@test "bytes that several levels of nesting report count once" {
    {
        sized task 0 100 7
        sized read 10 90 1000
        sized chunk 20 30 600
        sized read 25 35 50 2
        sized chunk 40 50 400
        sized read 200 300 80
        sized chunk 210 220 30
    } | io-rate >out
    same "$(rows io reads bytes sum_ns union_ns <out)" '3 1130 210 200'
    same "$(rows io_names name reads bytes <out)" $'task 1 7\nread 3 1130\nchunk 3 1030'
    same "$(rows reads bytes <out | wc -l)" 7
}

@test "reads of one name that overlap on a thread all count" {
    same "$({ sized read 0 100 5 && sized read 10 20 30 && sized read 50 150 200; } | io-rate |
        rows io reads bytes sum_ns)" '3 235 210'
}

requested() {
    io-rate --match ^read --request pread | rows io requests reads bytes timed_bytes sum_gbps union_gbps
}

@test "a request with no reads gives its bytes and no rate" {
    sized pread 0 2 5000 >in
    same "$(requested <in)" '1 0 5000 0 - -'
    contains "$(io-rate --request pread in | records note level text)" 'warning 5000 requested bytes'
}

@test "reads carry the bytes of a request, inside it or later on other threads" {
    {
        sized pread 0 20 1000
        sized read 5 15 200
        sized pread 30 32 500
        sized read 40 60 800 2
        sized read 40 60 500 3
    } >in
    same "$(requested <in)" '2 3 1500 1500 30 50'
    same "$(io-rate --request pread in | records note text)" ''
}

@test "a read before a request, beside it on its thread or in another process is not part of it" {
    {
        sized read 0 10 100 2
        sized pread 20 22 5000
        sized read 30 40 200
        sized read 50 60 300 2 | sed 's/"pid":1/"pid":2/'
    } >in
    same "$(requested <in)" '1 3 5600 600 20 20'
}

@test "a merged rate leaves out the bytes that were only requested" {
    same "$({ sized pread 0 2 5000 | framed a && sized read 0 10 100 | framed b; } |
        io-rate --request pread | table-merge | rows io bytes sum_gbps | first)" '5100 10'
}

@test "a second run replaces the tables of the first" {
    same "$(reads | io-rate | io-rate)" "$(reads | io-rate)"
    same "$(reads | io-rate | io-rate --match task --list 0 | pick '.table // .id' kind bytes)" \
        $'table -\nrow 7'
}
