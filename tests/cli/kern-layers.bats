#!/usr/bin/env bats
# Models are spelt with a letter for each kernel, so the right layers are known by construction.

load helpers

LAYER=nGAGenGaGe

# spell MODEL: a stream of classified work. Each word of the model is a step. Within one, "(" and
# ")" enclose a frame of the next Block, from Block_8 up, and "=" is a copy.
spell() {
    awk -v model="$1" 'BEGIN {
        split("G gemm A attention B attention n norm e elementwise a activation s softmax " \
            "E embedding V conv c copy R reduce C collective t sort_sample M moe_gemm", words)
        for (i = 1; i in words; i += 2)
            class[words[i]] = words[i + 1]
        for (i = 1; i <= length(model); i++) {
            letter = substr(model, i, 1)
            if (letter == " ") {
                step++
                block = 0
            } else if (letter == "(")
                printf "{\"kind\":\"range\",\"ts_ns\":%d,\"dur_ns\":%d,\"pid\":1,\"tid\":1," \
                    "\"domain\":\"module\",\"name\":\"Block_%d\"}\n",
                    i, index(substr(model, i), ")") - 1, 8 + block++
            else if (letter != ")")
                printf "{\"kind\":\"%s\",\"ts_ns\":%d,\"dur_ns\":10,\"launch_ns\":%d,\"pid\":1," \
                    "\"tid\":1,\"name\":\"%s\",\"step\":%d,\"class\":\"%s\"}\n",
                    letter == "=" ? "memcpy" : "kernel", i + 1000, i,
                    letter == "B" ? "flash_bwd" : letter, step,
                    letter == "=" ? "memcpy" : class[letter]
        }
    }' | framed
}

# marked: the work on standard input, spelt out, with its layer wherever that changes.
marked() {
    jq -rs 'map(select(.launch_ns)) | reduce .[] as $work ({text: ""};
        .text += (if $work.layer != .layer then " \($work.layer // "-"):" else "" end)
            + ($work.name | sub("flash_bwd"; "B"))
        | .layer = $work.layer) | .text | ltrimstr(" ")'
}

# finds MODEL MARKED [OPTION...]
finds() {
    spell "$1" | kern-layers "${@:3}" >out
    same "$(marked <out)" "$2"
}

# declines MODEL REASON [OPTION...]
declines() {
    spell "$1" | kern-layers "${@:3}" >out
    same "$(rows layering method layers coverage <out)" 'none 0 -'
    contains "$(rows layering reason <out)" "$2"
    same "$(records kernel layer <out | sort -u)" -
}

# classified TRACE
classified() {
    trace-decode "$CORPUS/kineto/$1.json.gz" | kern-steps | kern-class
}

# summary FIELD...
summary() {
    grep '"table":"layering"' | rows layering "$@"
}

@test "frames give layers from 0, in the order of their numbers, in every step" {
    finds 'E(G=G)(Ge)(GG)n E(GG)(Ge)(GG)n' 'E 0:G=G 1:Ge 2:GG -:nE 0:GG 1:Ge 2:GG -:n'
    same "$(rows layering method layers module coverage <out)" 'module 3 Block 0.75'
    same "$(rows layer_times layer kernels kernel_ns <out)" \
        $'0 4 40\n1 4 40\n2 4 40\n(no layer) 4 40'
}

@test "a frame holds only what its own thread launched, and needs no classes" {
    {
        echo '{"kind":"kernel","ts_ns":0,"dur_ns":7}'
        range Block_0 10 20 1 module
        work kernel 10 100
        work kernel 11 1 2
        range Block_1 20 30 1 module
        work kernel 20 100
        echo '{"kind":"kernel","ts_ns":25,"dur_ns":7}'
        work kernel 30 1
    } | kern-layers >out
    same "$(records kernel layer <out | xargs)" '- 0 - 1 - -'
    same "$(rows layer_times layer kernel_ns <out)" $'0 100\n1 100\n(no layer) 16'
}

@test "the layers are neither a container nor the leaves, though these hold more time" {
    for i in 1 2; do
        range Sequential_$i ${i}00 ${i}90 1 module
        range Block_$i ${i}01 ${i}80 1 module
        range Linear_$i ${i}02 ${i}70 1 module
        work kernel ${i}03 100
    done >model
    { range Linear_3 300 310 1 module && work kernel 301 150; } >>model
    same "$(kern-layers model | summary module layers)" 'Block 2'
}

@test "a repeat gives layers that start at their norm, and takes in copies" {
    finds "Ee${LAYER}nGA=GenGaGe${LAYER}nGt" "Ee 0:$LAYER 1:nGA=GenGaGe 2:$LAYER -:nGt"
    same "$(rows layering method layers module <out)" 'sequence 3 -'
}

@test "a layer may end with its norm, or have one of several kernels" {
    finds EenRGAGenGaGenGAGenGaGenGa 'EenR 0:GAGenGaGen 1:GAGenGaGen -:Ga'
    layer=eReeGAGeeReeGaGe
    finds "Eee$layer$layer${layer}eReeG" "Eee 0:$layer 1:$layer 2:$layer -:eReeG"
}

@test "a softmax between products is an attention, and a layer may have two" {
    layer=nGcGesGGenGcGesGGenGaGe
    finds "V$layer$layer${layer}nGs" "V 0:$layer 1:$layer 2:$layer -:nGs"
}

@test "stray kernels, a split attention and an odd first layer leave the numbers alone" {
    finds "EnGcAGenGaGe$LAYER${LAYER}nGAcAGenGaGe${LAYER}C${LAYER}nG" \
        "E 0:nGcAGenGaGe 1:$LAYER 2:$LAYER 3:nGAcAGenGaGe 4:${LAYER}C 5:$LAYER -:nG"
}

@test "the numbers start again with each pass, whether or not it is a step" {
    pass="E$LAYER${LAYER}nG" want="E 0:$LAYER 1:$LAYER -:nG"
    finds "$pass $pass $pass" "$want$want$want"
    finds "$pass$pass$pass$pass$pass" "$want$want$want$want$want"
}

@test "a pass that is cut short gets no layers, and a note" {
    whole="E$LAYER$LAYER${LAYER}nG" want="E 0:$LAYER 1:$LAYER 2:$LAYER -:nG"
    finds "aGe$LAYER${LAYER}nG$whole$whole$whole" "aGe$LAYER${LAYER}nG$want$want$want"
    contains "$(records note text <out)" 'no layers were given to 1 pass with other than 3'
}

@test "a step without frames is numbered like those that have them" {
    finds "E($LAYER)($LAYER)nG E$LAYER${LAYER}nG" "E 0:$LAYER 1:$LAYER -:nGE 0:$LAYER 1:$LAYER -:nG"
    same "$(rows layering method <out)" module
    contains "$(records note text <out)" '1 pass without module frames'
    finds "E($LAYER)($LAYER)nG E$LAYER${LAYER}nG" "E 0:$LAYER 1:$LAYER -:nGE$LAYER${LAYER}nG" \
        --method module
}

@test "threads that launch at the same time have their own passes" {
    spell "E$LAYER${LAYER}nG" | sed '/"launch_ns"/{p;s/"pid":1/"pid":2/}' | kern-layers >out
    for pid in 1 2; do
        same "$(grep "\"pid\":$pid" out | marked)" "E 0:$LAYER 1:$LAYER -:nG"
    done
}

@test "the backward pass gets no layers, and a note" {
    back=GGaGGneGGBGGne
    finds "E$LAYER${LAYER}nG$back$back$back" "E 0:$LAYER 1:$LAYER -:nG$back$back$back"
    contains "$(records note text <out)" 'the backward pass has none'
}

@test "it declines where layers would mean nothing, and says why" {
    declines VnaVneaVnaVneaVnaVneaRGsVnaVneaVnaVneaVnaVneaRGs "do not repeat as a transformer's"
    declines "E${LAYER}nG" 'there are no module frames, and the kernels do not repeat'
    declines "VVVVVVVVVVVVVVVVVVVV$LAYER$LAYER" 'the best repeat, of 2 layers, holds only 50%'
    declines 'VVVVVVVV(G)(G)' 'no module with several instances holds 30%'
    declines "E$LAYER${LAYER}nG" 'there are no module frames' --method module
    declines 'E(GG)(GG)' 'do not repeat' --method sequence
    same "$(echo '{"kind":"kernel","ts_ns":0,"dur_ns":7}' | kern-layers | summary reason)" \
        'no kernel has a launch'
}

@test "coverage leaves collectives out, whether or not they lie in a layer" {
    same "$(spell 'ECCCC(GGC)(G)' | kern-layers | summary layers coverage)" '2 0.75'
}

@test "in training a smaller share is enough, but not next to nothing" {
    finds '(G)(G)BBBBBBBB' '0:G 1:G -:BBBBBBBB'
    declines '(G)(G)BBBBBBBBBBBBBB' 'no module with several instances holds 15%'
}

@test "without classes or frames it asks for kern-class" {
    work kernel 1 1 >bare
    refuses 'put kern-class in front' kern-layers bare
    { work kernel 2 1 && work kernel 1 1; } >unordered
    refuses span-sort kern-layers unordered
}

@test "everything else passes through, and a second run replaces tags and tables" {
    spell "E(GG)(GG)n" | sed '2i{"kind":"mystery", "x": [1]}' >model
    kern-layers model >once
    grep -v '"kind":"\(table\|row\)"' once | sed 's/,"layer":[0-9]*//' | cmp - model
    kern-layers once | cmp - once
    kern-layers --method sequence once | cmp - <(kern-layers --method sequence model)
    kern-layers --no-events model | sed 1d | cmp - <(grep -v '"ts_ns"' once | sed 1d)
    kern-layers model model | cmp - <(cat once once)
}

@test "a step of 300,000 kernels is numbered throughout, whatever the memory" {
    spell "E$LAYER$LAYER${LAYER}nG" | sed -n 's/.*"class":"\(.*\)"}/\1/p' |
        awk '{ class[NR] = $0 } END {
            for (i = 0; i < 9000 * NR; i++)
                printf "{\"kind\":\"kernel\",\"dur_ns\":1,\"launch_ns\":%d,\"class\":\"%s\"}\n",
                    i, class[i % NR + 1] }' >huge
    kern-layers -o usual huge
    same "$(tail -n 9 usual | rows layer_times layer kernels)" \
        $'0 90000\n1 90000\n2 90000\n(no layer) 27000'
    kern-layers --memory 64K huge | cmp - usual
    TMPDIR=absent refuses absent kern-layers --memory 64K -o unwritten huge
}

@test "in real traces with frames, the sequence puts every kernel in the same layer as they do" {
    needs_corpus
    while read -r trace want; do
        classified "$trace" >events
        kern-layers -o by-module events
        kern-layers --method sequence -o by-sequence events
        same "$(summary method layers module <by-module)" "module $want"
        same "$(summary method layers <by-sequence)" "sequence ${want% *}"
        cmp <(grep '^{"kind":"kernel"' by-module) <(grep '^{"kind":"kernel"' by-sequence)
    done <<'END'
bert_h100 4 BertLayer
bert_mi300 4 BertLayer
qwen_h100 24 Qwen2DecoderLayer
qwen_mi300 24 Qwen2DecoderLayer
timesformer_h100 12 TimesformerLayer
timesformer_mi300 12 TimesformerLayer
sglang_prefill_mi300 36 Qwen3DecoderLayer
vllm_prefill_b200 36 TransformerBlock
END
}

@test "real graph replays, whole and piecewise, have their models' layers" {
    needs_corpus
    for case in sglang_decode_graph_mi300:36 vllm_decode_graph_amd:24 vllm_mixed_piecewise_amd:24; do
        classified "${case%:*}" | kern-layers --no-events >out
        same "$(summary method layers <out)" "sequence ${case#*:}"
    done
    # Its capture shows 15 kernels in each of Qwen3's layers.
    classified sglang_decode_graph_mi300 | kern-layers --no-events >out
    same "$(rows layer_times kernels <out | first 36 | sort -u)" 15
}

@test "the five convolutions of a real AlexNet, an eighth of its work, are not its layers" {
    needs_corpus
    trace-decode "$CORPUS"/ascend/torch-npu/trace_view.json.gz | kern-class | kern-layers >out
    same "$(summary method <out)" none
}

@test "a real CNN has layers by its frames, and none without them" {
    needs_corpus
    classified resnet_ddp_mi300 >events
    kern-layers --no-events events >out
    same "$(summary method layers module <out)" 'module 8 BasicBlock'
    contains "$(records note text <out)" 'the backward pass has none'
    same "$(grep -v '"domain":"module"' events | kern-layers | summary method)" none
    for trace in old2021_array_resnet50 old2021_resnet50_v100 gpuonly_mi210; do
        same "$(classified $trace | kern-layers | summary method)" none
    done
}
