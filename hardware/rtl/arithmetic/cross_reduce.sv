// value mod Q, for Q = 2^B - C with a small C: since 2^B = C, the high bits fold onto the low.
module cross_reduce #(
    parameter int Q = 509,
    parameter int WIDTH = 18,
    localparam int B = $clog2(Q)
) (
    input  logic [WIDTH-1:0] value,
    output logic [    B-1:0] reduced
);
  localparam int LOW = 2 ** B - 1, C = 2 ** B - Q;
  localparam int ONCE_MAX = LOW + C * (2 ** (WIDTH - B) - 1), ONCE = $clog2(ONCE_MAX + 1);
  localparam int TWICE_MAX = LOW + C * (ONCE_MAX >> B);

  if (TWICE_MAX >= 2 * Q) begin : g_check
    $error("two folds must leave less than 2Q");
  end

  wire [ONCE-1:0] once = ONCE'(value[B-1:0]) + ONCE'(C) * ONCE'(value[WIDTH-1:B]);
  wire [B:0] twice = (B + 1)'(once[B-1:0]) + (B + 1)'(C) * (B + 1)'(once[ONCE-1:B]);
  wire [B:0] less_q = twice + (B + 1)'(C);  // carries into bit B exactly if twice >= Q
  assign reduced = less_q[B] ? less_q[B-1:0] : twice[B-1:0];
endmodule
