// A stored matrix, and vector times matrix mod Q: one element in and one row in each cycle. The
// product leaves element by element while the next vector enters.
module cross_matrix #(
    parameter int Q = 127,
    parameter int ROWS = 76,
    parameter int COLUMNS = 51,
    parameter int LANES = 2,  // of the load port
    localparam int B = $clog2(Q)
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               load,  // row by row; no beat spans two rows
    input  logic [LANES*B-1:0] load_data,
    input  logic               in_valid,
    output logic               in_ready,
    input  logic [      B-1:0] in_data,
    output logic               out_valid,
    input  logic               out_ready,
    output logic [      B-1:0] out_data
);
  localparam int RW = $clog2(ROWS), BEATS = (COLUMNS + LANES - 1) / LANES;
  // An entry is read as digits of two bits, each of which picks a multiple of the element. All
  // columns share the multiples, so a column needs no multiplier: one LUT picks each bit.
  localparam int DIGITS = (B + 1) / 2;
  localparam int SUM_BITS = $clog2(ROWS * DIGITS * (Q - 1) + 1);

  logic [RW-1:0] row;
  logic [6:0] load_beat, outputs_left;
  logic [B-1:0] element, reduced;  // the element is zero in idle cycles, and so adds nothing
  logic [4:0] ending;  // follows the last row through the stages
  logic [RW-1:0] address;
  logic [LANES*B-1:0] entering;
  logic [BEATS-1:0] writing;

  wire last_row = row == RW'(ROWS - 1);
  wire row_loaded = load && load_beat == 7'(BEATS - 1);
  wire push = in_valid && in_ready;
  wire shift = outputs_left != 0 && (!out_valid || out_ready);
  wire summed = ending[4];

  // The idle cycle after the last row is the one in which the sums restart.
  assign in_ready = !ending[0] && !(last_row && (outputs_left != 0 || ending != 0));

  always_ff @(posedge clk) begin
    if (load) load_beat <= row_loaded ? '0 : load_beat + 1'b1;
    if (push || row_loaded) row <= last_row ? '0 : row + 1'b1;
    address <= row;
    entering <= load_data;
    for (int i = 0; i < BEATS; i++) writing[i] <= load && load_beat == 7'(i);
    element <= push ? in_data : '0;
    ending <= {ending[3:0], push && last_row};
    if (out_ready) out_valid <= 1'b0;
    if (shift) {out_valid, out_data, outputs_left} <= {1'b1, reduced, outputs_left - 1'b1};
    if (summed) outputs_left <= 7'(COLUMNS);
    if (clear) begin
      {row, load_beat, entering, element, ending, outputs_left, out_valid, out_data} <= '0;
      // Sweeps the rows with zeros, from the first, in ROWS + 2 cycles.
      address <= &writing[1:0] && address < RW'(ROWS - 1) ? address + 1'b1 : '0;
      writing <= '1;
    end
  end

  // multiples[4d + k] = k 4^d element mod Q
  wire [B-1:0] multiples[4*DIGITS];
  for (genvar i = 0; i < 4 * DIGITS; i++) begin : g_multiple
    localparam int FACTOR = (i % 4) << 2 * (i / 4), WIDTH = B + $clog2(FACTOR + 2);
    if (FACTOR == 0 || FACTOR >= 2 ** B) begin : g_never
      assign multiples[i] = '0;
    end else begin : g_used
      logic [B-1:0] multiple, held;
      cross_reduce #(.Q(Q), .WIDTH(WIDTH)) reduce (
          .value(WIDTH'(element) * WIDTH'(FACTOR)), .reduced(multiple));
      always_ff @(posedge clk) held <= multiple;
      assign multiples[i] = held;
    end
  end

  wire [SUM_BITS-1:0] results[COLUMNS+1];
  assign results[COLUMNS] = '0;
  for (genvar j = 0; j < COLUMNS; j++) begin : g_column
    logic [B-1:0] entries[ROWS];
    logic [B-1:0] entry;
    logic [B:0] low;
    logic [B+1:0] high;
    logic [B+2:0] term;
    logic [SUM_BITS-1:0] sum, result;

    wire [9:0] digits = 10'(entry);
    wire [B-1:0] picked[5];
    for (genvar d = 0; d < 5; d++) begin : g_digit
      if (d < DIGITS) begin : g_used
        assign picked[d] = digits[2*d+1] ? (digits[2*d] ? multiples[4*d+3] : multiples[4*d+2])
                                         : (digits[2*d] ? multiples[4*d+1] : multiples[4*d]);
      end else begin : g_absent
        assign picked[d] = B'(digits[2*d+:2]);
      end
    end

    always_ff @(posedge clk) begin
      if (writing[j/LANES]) entries[address] <= entering[B*(j%LANES)+:B];
      entry <= entries[address];
      low <= (B + 1)'(picked[0]) + (B + 1)'(picked[1]);
      high <= (B + 2)'(picked[2]) + (B + 2)'(picked[3]) + (B + 2)'(picked[4]);
      term <= (B + 3)'(low) + (B + 3)'(high);
      sum <= clear || summed ? '0 : sum + SUM_BITS'(term);
      if (clear) result <= '0;
      else if (summed || shift) result <= summed ? sum : results[j+1];
    end
    assign results[j] = result;
  end

  cross_reduce #(.Q(Q), .WIDTH(SUM_BITS)) reduce (.value(results[0]), .reduced);
endmodule
