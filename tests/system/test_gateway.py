from tests.support.fake_discord.models import wait_until
from tests.system.environment import use_shared_loop

pytestmark = use_shared_loop


async def test_the_bot_uses_the_recommended_shard_count_and_serves_each_shard(live_environment):
    assert "in 6 servers on 3 shards" in live_environment.bot.log
    parties = [await live_environment.start_climb(guild=guild) for guild in range(3)]
    assert {live_environment.discord.gateway.get_shard_id(party.gm.channel.guild) for party in parties} == {0, 1, 2}
    for party in parties:
        await party.play_round()
        assert party.count_announcements(1) == 1


async def test_a_click_made_while_the_gateway_is_down_counts_once_it_resumes(live_environment):
    party, gateway = await live_environment.start_climb(guild=1), live_environment.discord.gateway
    identify_count = gateway.counts["identify"]
    await gateway.drop(1)
    await party.play_round()
    assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)
    assert gateway.counts["identify"] == identify_count


async def test_a_shard_that_must_identify_again_keeps_working_and_marks_no_guild_removed(live_environment):
    party, gateway = await live_environment.start_climb(guild=2), live_environment.discord.gateway
    identify_count, syncs = gateway.counts["identify"], live_environment.discord.requests["sync"]
    await gateway.drop(2, resumable=False)
    await wait_until(lambda: gateway.counts["identify"] > identify_count)
    await party.play_round()
    assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)
    assert live_environment.discord.requests["sync"] == syncs
    with live_environment.connect_read_only() as connection:
        assert connection.execute("SELECT count(*) FROM servers WHERE removed_at IS NULL").fetchone() == (6,)
