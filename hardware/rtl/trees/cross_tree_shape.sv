// Where things are in the seed and Merkle trees. Nodes are numbered breadth first, and an inner
// node's *rank* counts only inner nodes. A flat tree is a root, four groups and the leaves.
module cross_tree_shape #(
    parameter int T = 520,
    parameter bit FLAT = 0,
    localparam int NW = $clog2(FLAT ? T + 5 : 2 * T - 1)
) (
    input  logic [NW-1:0] round,
    output logic [NW-1:0] leaf,
    input  logic [NW-1:0] rank,
    output logic [NW-1:0] inner,
    output logic [NW-1:0] first_child,
    output logic [   6:0] children,
    input  logic [NW-1:0] node,
    output logic          last_child,
    output logic [NW-1:0] parent_rank   // of a last child
);
  localparam int LEVELS = $clog2(T) + 1;

  // The leaves at `depth` or above. Each set bit of T is a full subtree, which hangs one level
  // below the previous one, except that the last two are siblings.
  function automatic int leaves_to(input int depth);
    int hung;
    hung = 0;
    leaves_to = 0;
    for (int height = LEVELS - 1; height >= 0; height--)
      if ((T >> height) % 2 == 1) begin
        if (T % 2 ** height != 0) hung = hung + 1;
        if (hung + height <= depth) leaves_to = leaves_to + 2 ** height;
      end
  endfunction

  // The inner nodes at `depth` or above: all nodes so far are the root and earlier ones' children.
  function automatic int ranks_to(input int depth);
    ranks_to = 0;
    for (int d = 0; d <= depth; d++) ranks_to = 1 + 2 * ranks_to - leaves_to(d);
  endfunction

  function automatic int group_start(input int group);
    group_start = 5 + group * (T / 4) + (group < T % 4 ? group : T % 4);
  endfunction

  if (FLAT) begin : g_flat
    assign leaf  = round + NW'(5);
    assign inner = rank;
    always_comb begin
      {first_child, children} = {NW'(1), 7'd4};
      {last_child, parent_rank} = {node == 4, NW'(0)};
      for (int g = 0; g < 4; g++) begin
        if (rank == NW'(g + 1))
          {first_child, children} = {NW'(group_start(g)), 7'(group_start(g + 1) - group_start(g))};
        if (node == NW'(group_start(g + 1) - 1)) {last_child, parent_rank} = {1'b1, NW'(g + 1)};
      end
    end
  end else begin : g_binary
    // On each level the inner nodes come first, and the deepest leaves are the first rounds. So
    // both maps add an offset, which changes only at the few levels that have leaves.
    for (genvar d = 0; d < LEVELS; d++) begin : g_level
      localparam int ABOVE = leaves_to(d - 1), THROUGH = leaves_to(d), RANKS = ranks_to(d);
      logic [NW-1:0] leaf_offset, inner_offset;
      if (d == 0) begin : g_root
        assign {leaf_offset, inner_offset} = '0;
      end else if (ABOVE == THROUGH) begin : g_no_leaves
        assign leaf_offset  = g_level[d-1].leaf_offset;
        assign inner_offset = g_level[d-1].inner_offset;
      end else begin : g_leaves
        assign leaf_offset = round < NW'(T - ABOVE) ? NW'(RANKS + ABOVE - (T - THROUGH))
                                                    : g_level[d-1].leaf_offset;
        assign inner_offset = rank >= NW'(RANKS) ? NW'(THROUGH) : g_level[d-1].inner_offset;
      end
    end
    assign leaf = round + g_level[LEVELS-1].leaf_offset;
    assign inner = rank + g_level[LEVELS-1].inner_offset;
    assign first_child = NW'({rank, 1'b1});
    assign children = 7'd2;
    assign last_child = node != 0 && !node[0];
    assign parent_rank = (node >> 1) - 1'b1;
  end
endmodule
