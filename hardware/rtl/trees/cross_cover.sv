// Knows for each node whether all its leaves are seeded, and whether it is in the cover. Until it
// has been given the T bits of the second challenge, no node is seeded.
module cross_cover #(
    parameter int T = 520,
    parameter bit FLAT = 0,
    localparam int NODES = FLAT ? T + 5 : 2 * T - 1,
    localparam int NW = $clog2(NODES)
) (
    input  logic          clk,
    input  logic          clear,
    input  logic          in_valid,
    input  logic          in_seeded,
    output logic          known,
    input  logic [NW-1:0] node,
    output logic          seeded,
    output logic          covered,
    input  logic [NW-1:0] second_node,
    output logic          second_seeded
);
  // Siblings 2r + 1 and 2r + 2 share row r + 1 of two memories. The root is alone in row 0.
  localparam int PAIRS = NODES / 2 + 1, PW = $clog2(PAIRS);

  function automatic logic [PW-1:0] row_of(input logic [NW-1:0] number);
    row_of = PW'(number[NW-1:1]) + PW'(number[0]);
  endfunction

  logic [NW-1:0] index, leaf, inner, first_child, write_node, unused_rank;
  logic [6:0] unused_children;
  logic [1:0] pair, second_pair;
  logic climbing, write, write_seeded, unused_last;

  cross_tree_shape #(.T(T), .FLAT(FLAT)) shape (
      .round(index), .leaf, .rank(index), .inner, .first_child, .children(unused_children),
      .node, .last_child(unused_last), .parent_rank(unused_rank));

  for (genvar side = 0; side < 2; side++) begin : g_side
    wire ours = write && write_node[0] == 1'(side);
    cross_ram #(.WIDTH(1), .DEPTH(PAIRS)) first (
        .clk, .clear, .write(ours), .write_address(row_of(write_node)), .write_data(write_seeded),
        .read_address(row_of(node)), .read_data(pair[side]));
    cross_ram #(.WIDTH(1), .DEPTH(PAIRS)) second (
        .clk, .clear, .write(ours), .write_address(row_of(write_node)), .write_data(write_seeded),
        .read_address(row_of(climbing ? first_child : second_node)), .read_data(second_pair[side]));
  end

  assign seeded = pair[node[0]];
  assign covered = seeded && (FLAT || !pair[!node[0]]);
  assign second_seeded = second_pair[second_node[0]];

  // A write lands a cycle late, so the climb waits if it is for one of the children.
  wire climb = climbing && !(write && write_node - first_child < 2);
  logic finished;

  always_ff @(posedge clk) begin
    write <= in_valid || climb;
    {write_node, write_seeded} <= climbing ? {inner, &second_pair} : {leaf, in_seeded};
    if (in_valid) index <= index + 1'b1;
    if (in_valid && index == NW'(T - 1)) {climbing, finished, index} <= {!FLAT, FLAT, NW'(T - 2)};
    if (climb) {climbing, finished, index} <= {index != 0, index == 0, index - 1'b1};
    known <= finished;
    if (clear) {index, climbing, finished, known, write, write_node, write_seeded} <= '0;
  end
endmodule
