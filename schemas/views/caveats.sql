-- Reasons for care, computed from each board's own data.
CREATE VIEW caveats AS SELECT
    board_id,  -- The board concerned.
    kind,  -- The kind of caveat, such as direction_conflict or mixed_protocol.
    message,  -- What is wrong, naming the results and numbers concerned.
    CASE WHEN priority < 200 THEN 'high' WHEN priority < 300 THEN 'medium' ELSE 'low' END
        AS severity,  -- high when it changes the conclusion, medium for caution, low for context.
    priority,  -- Sort by this for the most serious first.
    disputes_leader,  -- Whether it puts the leader in doubt.
    result_ids,  -- The results concerned, 50 at most.
    related_board_id  -- The other board, for the kind related_board.
FROM derived.caveats;
