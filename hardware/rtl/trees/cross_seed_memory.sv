// The seed tree. Seeds are written a word at a time, and read whole, a cycle after their address.
module cross_seed_memory #(
    parameter int L = 16,
    parameter int NODES = 511,
    localparam int NW = $clog2(NODES)
) (
    input  logic           clk,
    input  logic           clear,
    input  logic           write,
    input  logic [ NW-1:0] write_node,
    input  logic [    1:0] write_word,
    input  logic [   63:0] write_data,
    input  logic [ NW-1:0] read_node,
    output logic [8*L-1:0] seed
);
  for (genvar i = 0; i < L / 8; i++) begin : g_word
    cross_ram #(.WIDTH(64), .DEPTH(NODES), .REGISTERED(1)) bank (
        .clk, .clear, .write(write && write_word == 2'(i)), .write_address(write_node), .write_data,
        .read_address(read_node), .read_data(seed[64*i+:64]));
  end
endmodule
