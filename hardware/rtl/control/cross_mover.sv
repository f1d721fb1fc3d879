// Carries out moves: a word in each cycle, from one source to any set of targets. It holds the
// Merkle tree and the named slots, and notes what a verifier must reject.
module cross_mover #(
    parameter int L = 16,
    parameter int NODES = 162,
    localparam int NW = $clog2(NODES)
) (
    input  logic           clk,
    input  logic           clear,
    input  logic           move_valid,
    output logic           move_ready,
    input  logic [    3:0] move_source,
    input  logic [   12:0] move_targets,
    input  logic [ NW-1:0] move_address,
    input  logic [   12:0] move_bytes,
    input  logic           move_long_hash,
    input  logic [   14:0] move_domain,
    output logic           idle,
    // The current move. `source` is FROM_ZERO when there is none.
    output logic [    3:0] source,
    output logic [ NW-1:0] address,
    output logic [    1:0] seed_word,
    output logic [    3:0] want,
    output logic           long_hash,
    output logic [   14:0] domain,
    // Sources. One bit of `valid` and `taken` for each code of source_t.
    input  logic [   11:0] valid,
    output logic [   11:0] taken,
    input  logic [   63:0] input_data,
    input  logic [    3:0] input_bytes,
    input  logic           input_last,
    input  logic [   63:0] random_data,
    input  logic [8*L-1:0] seed,
    input  logic [   63:0] xof_data,
    input  logic [   63:0] digest_data,
    input  logic [   63:0] s_data,
    input  logic [   63:0] v_data,
    input  logic [   63:0] y_data,
    // Targets, as sets of target_t.
    input  logic [   12:0] blocked,
    output logic [   12:0] written,
    output logic [   63:0] data,
    output logic [    3:0] bytes,
    output logic           wrong_key_length,
    output logic           wrong_signature_length,
    output logic           mismatch
);
  `include "cross_codes.svh"

  localparam int WORDS = L / 4, AW = $clog2(NODES * WORDS);

  logic [12:0] targets, left;
  logic [AW-1:0] cell_address;
  logic [2:0] word;
  logic [63:0] slot_data, node_data;
  logic active, primed, final_piece, key_closed;

  function automatic logic has(input logic [12:0] set, input logic [12:0] target);
    has = (set & target) != 0;
  endfunction

  wire rest = source == FROM_REST;
  wire step = active && valid[source] && !has(targets, blocked)
           && (primed || source != FROM_NODE && source != FROM_SEED);
  wire last = rest ? input_last : final_piece;

  assign idle = !active;
  assign seed_word = word[1:0];
  assign move_ready = !active || step && last;
  assign taken = step ? 12'b1 << source : '0;
  assign written = !step ? '0 : last ? targets : targets & ~TO_PACKET_END;
  assign bytes = rest ? input_bytes : want;

  wire [255:0] seed_words = 256'(seed);
  always_comb
    case (source)
      FROM_INPUT, FROM_REST: data = input_data;
      FROM_RANDOM: data = random_data;
      FROM_SLOT: data = slot_data;
      FROM_NODE: data = node_data;
      FROM_SEED: data = seed_words[{seed_word, 6'b0}+:64];
      FROM_XOF: data = xof_data;
      FROM_DIGEST: data = digest_data;
      FROM_S: data = s_data;
      FROM_V: data = v_data;
      FROM_Y: data = y_data;
      default: data = '0;
    endcase

  cross_ram #(.WIDTH(64), .DEPTH(64)) slots (
      .clk, .clear, .write(has(written, TO_SLOT)), .write_address({address[2:0], word}),
      .write_data(data), .read_address({address[2:0], word}), .read_data(slot_data));

  wire [AW-1:0] next_cell = cell_address + 1'b1;
  cross_ram #(.WIDTH(64), .DEPTH(NODES * WORDS), .REGISTERED(1)) merkle_tree (
      .clk, .clear, .write(has(written, TO_NODE)), .write_address(cell_address), .write_data(data),
      .read_address(step ? next_cell : cell_address), .read_data(node_data));

  wire wrong_length = step && (source == FROM_INPUT ? input_bytes != want
                                                    : rest && targets == 0 && input_bytes != 0);

  always_ff @(posedge clk) begin
    primed <= 1'b1;
    if (step) {word, cell_address} <= {word + 1'b1, next_cell};
    if (step && !rest) begin
      {left, final_piece} <= {left - 13'd8, left <= 16};
      want <= left < 16 ? 4'(left[2:0]) : 4'd8;
    end
    if (move_ready) begin
      {active, source, targets, address} <= {move_valid, move_source, move_targets, move_address};
      {left, final_piece} <= {move_bytes, move_bytes <= 8};
      want <= move_bytes < 8 ? move_bytes[3:0] : 4'd8;
      {primed, word, domain} <= {1'b0, 3'd0, move_domain};
      cell_address <= AW'(move_address) * AW'(WORDS);
      if (move_valid) long_hash <= move_long_hash;
    end

    if (step && rest && last) key_closed <= 1'b1;
    if (wrong_length && key_closed) wrong_signature_length <= 1'b1;
    if (wrong_length && !key_closed) wrong_key_length <= 1'b1;
    if (has(written, TO_EXPECT_SLOT) && digest_data != slot_data) mismatch <= 1'b1;
    if (has(written, TO_EXPECT_ZERO) && input_data != 0) mismatch <= 1'b1;

    if (clear) begin
      {active, source, targets, address, left, final_piece, want, primed, word, domain} <= '0;
      {cell_address, long_hash, key_closed} <= '0;
      {wrong_key_length, wrong_signature_length, mismatch} <= '0;
    end
  end
endmodule
