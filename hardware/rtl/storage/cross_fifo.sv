// A queue of 32 entries, the depth of the smallest LUT RAM. Neither side's handshake depends on
// the other's within a cycle.
module cross_fifo #(
    parameter int WIDTH = 64
) (
    input  logic             clk,
    input  logic             clear,
    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,
    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  logic [4:0] head, tail;
  wire push = in_valid && in_ready;
  wire pop = out_valid && out_ready;
  wire [4:0] next_head = head + 1'b1;
  wire [4:0] next_tail = tail + 1'b1;

  always_ff @(posedge clk) begin
    if (push) tail <= next_tail;
    if (pop) head <= next_head;
    if (push != pop) begin
      out_valid <= push || next_head != tail;
      in_ready  <= pop || next_tail != head;
    end
    if (clear) {head, tail, out_valid, in_ready} <= 12'b1;
  end

  cross_ram #(.WIDTH(WIDTH), .DEPTH(32)) entries (
      .clk, .clear, .write(push), .write_address(tail), .write_data(in_data),
      .read_address(head), .read_data(out_data));
endmodule
