// The 18 parameter sets of CROSS 2.2, numbered as by cross_set_at() in libcross:
// R-SDP and then R-SDP(G), each by category 1, 3, 5, and those as fast, balanced, small.

function automatic int pick(input int column, input int c0, input int c1, input int c2,
                            input int c3, input int c4, input int c5, input int c6, input int c7);
  logic [8*32-1:0] row;
  row  = {c7, c6, c5, c4, c3, c2, c1, c0};
  pick = row[32*column+:32];
endfunction

// Sets 3i to 3i + 2 share a code. Columns: lambda, n, k, m, and the budgets in bits of e, u, V, W.
function automatic int code_parameter(input int set, input int column);
  case (set / 3)
    0:       code_parameter = pick(column, 128, 127,  76,  0,  717, 1127,  28028,     0);
    1:       code_parameter = pick(column, 192, 187, 111,  0, 1065, 1673,  60711,     0);
    2:       code_parameter = pick(column, 256, 251, 150,  0, 1431, 2247, 108689,     0);
    3:       code_parameter = pick(column, 128,  55,  36, 25,  343,  729,   6624,  5677);
    4:       code_parameter = pick(column, 192,  79,  48, 40,  539, 1071,  14211, 11655);
    default: code_parameter = pick(column, 256, 106,  69, 48,  679, 1431,  24192, 20594);
  endcase
endfunction

// Columns: t, w, the entries of a path or proof, and the budgets in bits of the two challenges.
function automatic int round_parameter(input int set, input int column);
  case (set)
    0:       round_parameter = pick(column, 157,  82,  82, 1421,  3656, 0, 0, 0);
    1:       round_parameter = pick(column, 256, 215, 108, 2170,  4776, 0, 0, 0);
    2:       round_parameter = pick(column, 520, 488, 129, 4130, 10390, 0, 0, 0);
    3:       round_parameter = pick(column, 239, 125, 125, 2163,  5264, 0, 0, 0);
    4:       round_parameter = pick(column, 384, 321, 165, 3255,  8586, 0, 0, 0);
    5:       round_parameter = pick(column, 580, 527, 184, 4718, 12880, 0, 0, 0);
    6:       round_parameter = pick(column, 321, 167, 167, 2905,  8343, 0, 0, 0);
    7:       round_parameter = pick(column, 512, 427, 220, 4347, 10746, 0, 0, 0);
    8:       round_parameter = pick(column, 832, 762, 251, 6734, 18150, 0, 0, 0);
    9:       round_parameter = pick(column, 147,  76,  76, 1647,  3472, 0, 0, 0);
    10:      round_parameter = pick(column, 256, 220, 101, 2682,  4776, 0, 0, 0);
    11:      round_parameter = pick(column, 512, 484, 117, 5085,  9153, 0, 0, 0);
    12:      round_parameter = pick(column, 224, 119, 119, 2502,  5128, 0, 0, 0);
    13:      round_parameter = pick(column, 268, 196, 138, 2925,  6444, 0, 0, 0);
    14:      round_parameter = pick(column, 512, 463, 165, 5238,  9981, 0, 0, 0);
    15:      round_parameter = pick(column, 300, 153, 153, 3357,  7929, 0, 0, 0);
    16:      round_parameter = pick(column, 356, 258, 185, 3897,  8937, 0, 0, 0);
    default: round_parameter = pick(column, 642, 575, 220, 6597, 15140, 0, 0, 0);
  endcase
endfunction
