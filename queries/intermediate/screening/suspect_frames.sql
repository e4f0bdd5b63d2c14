-- One row per sampled frame that comes near what a picture rule looks for, with its `cue`. Key: clip_id, frame_index.
-- The limits are the rules' own, with a margin. A cue decides nothing: its clip is decoded, and the rules judge that.
/*
[settings]
margin = { default = 0.85, max = 1, help = "How near to a rule's limit a sample must come. Lower decodes more." }
*/
create table suspect_frames as
with samples as (
    select
        *,
        suspect_frames.margin(dataset, camera) as margin,
        -- A stretch's first sample has no change, so these are null unless all of their frames are sampled.
        if(lag(block_mad, 2) over in_clip + lag(block_mad) over in_clip is not null or frame_index <= 2, greatest(
            lag(block_mad, 2) over in_clip, lag(block_mad) over in_clip, lead(block_mad) over in_clip, lead(block_mad, 2) over in_clip
        ), null) as mad_around,
        block_change >= clip_pictures.min_clear_change(dataset, camera) as is_clear,
        margin * still_spans.min_leap_contrast(dataset, camera) as leap_factor,
        is_clear and block_change >= leap_factor * lag(block_change) over in_clip and block_change >= leap_factor * lag(block_change, 2) over in_clip as is_leap,
        is_leap and block_change >= leap_factor * lag(block_change, 3) over in_clip as ends_stall,
        abs(ln((edge_sharpness + 1e-9) / (lag(edge_sharpness) over in_clip + 1e-9))) as edge_step,
        max(mean_gray) over (partition by clip_id) - min(mean_gray) over (partition by clip_id) as gray_range,
        row_number() over in_clip = 1 as is_first
    from sampled_frames
    join (select clip_id, width, height from clips) using (clip_id)
    join (select clip_id, usual_seam, usual_bright_ratio from clip_pictures) using (clip_id)
    join focus_norms using (clip_id)
    join light_norms using (clip_id)
    window in_clip as (partition by clip_id order by frame_index)
)

select
    dataset, episode_index, camera, clip_id, frame_index,
    case
        when (frame_width, frame_height) <> (width, height) then 'size'
        when black_ratio >= margin * least(black.min_black_ratio(dataset, camera), exposure.min_black_ratio(dataset, camera))
            or (applies_throughout and margin * peak_gray <= dark_up_to) then 'dark'
        when bright_ratio >= margin * exposure.min_bright_ratio(dataset, camera)
            or (applies_throughout and bright_ratio - usual_bright_ratio >= margin * (bright_from - usual_bright_ratio)) then 'bright'
        when margin * edge_strength <= covered.max_edge_strength(dataset, camera) then 'flat'
        when (margin * edge_sharpness < soft_below and (margin * lap_var < plain_below or margin * edge_sharpness < blur.max_sharpness(dataset, camera)))
            or margin * lap_var < blur.max_lap_var(dataset, camera) then 'soft'
        when abs(gray_step) >= greatest(
            exposure.min_gray_step(dataset, camera), light_steps.min_share(dataset, camera) * mean_gray, light_steps.min_uniformity(dataset, camera) * block_mad
        ) then 'step of light'
        when abs(ln(lap_var_ratio + 1e-9)) >= ln(focus_steps.min_detail_step(dataset, camera)) and edge_step >= ln(focus_steps.min_edge_step(dataset, camera))
            then 'step of focus'
        when block_mad >= stray_frames.min_block_mad(dataset, camera) and (
            block_mad >= margin * stray_frames.min_detour_factor(dataset, camera) * block_mad_two_back
            or margin * block_mad_two_back <= interleaved.max_two_back_share(dataset, camera) * block_mad
            or block_mad >= margin * greatest(2 * stray_frames.min_block_mad(dataset, camera), stray_frames.min_cut_factor(dataset, camera) * coalesce(mad_around, 'infinity'))
            or seam >= margin * stray_frames.min_seam(dataset, camera) * usual_seam
        ) then 'cut'
        -- Two repeats happen now and then. A slow camera has them again and again.
        when ends_stall or (is_leap and count_if(is_leap) over (partition by clip_id) > 1) then 'leap'
        when is_first and gray_range <= still_spans.max_dead_mad(dataset, camera) then 'one picture'
    end as cue
from samples
qualify cue is not null
