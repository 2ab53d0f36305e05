// Starts episodes: by the job's one order, or by an order for each game in the input.

// import constants: FIRST_EPISODE, FROM_INPUT, IF_DUE, KEEP, NEXT_EPISODE, SAME_STEP, WORKGROUP
// import common/job: finish, input_byte, job, jobs, lane, notes
// import snake/chores: begin_episode, do_chores, has_chores
// import snake/game: game, has_ended
// import board: load_game, store_game

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        load_game();
        var order = job.reset;
        if order == FROM_INPUT {
            order = input_byte();
        }
        // To the caller, a game with a same-step restart is already in its next episode.
        let is_due = has_ended() & (job.restart == SAME_STEP);
        if job.resumes == 0u && order != KEEP && (order != IF_DUE || is_due) {
            let episode = game.episode + u32(is_due) + u32(order == NEXT_EPISODE);
            begin_episode(select(episode, 0u, order == FIRST_EPISODE));
        }
        do_chores();
        store_game();
        if has_chores() {
            atomicStore(&notes.report.unfinished, 1u);
        }
    }
    finish(local);
}
