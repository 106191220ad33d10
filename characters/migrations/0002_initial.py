import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('characters', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='character',
            name='borrower',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='character',
            name='campaign',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='characters', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='character',
            name='owner',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='characters', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='answer',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character'),
        ),
        migrations.AddField(
            model_name='adjustment',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='adjustments', to='characters.character'),
        ),
        migrations.AddField(
            model_name='departure',
            name='campaign',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='departure',
            name='character',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character'),
        ),
        migrations.AddField(
            model_name='effect',
            name='entry',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='effects', to='characters.entry'),
        ),
        migrations.AddField(
            model_name='event',
            name='campaign',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='events', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='event',
            name='character',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='events', to='characters.character'),
        ),
        migrations.AddField(
            model_name='event',
            name='undoes',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='characters.event'),
        ),
        migrations.AddField(
            model_name='event',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='events', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='fixedattack',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='fixed_attacks', to='characters.character'),
        ),
        migrations.AddField(
            model_name='invitation',
            name='campaign',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='level',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='levels', to='characters.character'),
        ),
        migrations.AddField(
            model_name='member',
            name='campaign',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='member',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='notes',
            name='character',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='characters.character'),
        ),
        migrations.AddField(
            model_name='pack',
            name='campaign',
            field=models.OneToOneField(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='pack', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='pack',
            name='character',
            field=models.OneToOneField(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='pack', to='characters.character'),
        ),
        migrations.AddField(
            model_name='entry',
            name='pack',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='characters.pack'),
        ),
        migrations.AddField(
            model_name='pick',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='picks', to='characters.character'),
        ),
        migrations.AddField(
            model_name='pick',
            name='level',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='picks', to='characters.level'),
        ),
        migrations.AddField(
            model_name='playstate',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='states', to='characters.character'),
        ),
        migrations.AddField(
            model_name='playstate',
            name='fighting_in',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='cooldown',
            name='state',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cooldowns', to='characters.playstate'),
        ),
        migrations.AddField(
            model_name='activeeffect',
            name='clock',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='timed', to='characters.playstate'),
        ),
        migrations.AddField(
            model_name='activeeffect',
            name='state',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='actives', to='characters.playstate'),
        ),
        migrations.AddField(
            model_name='portrait',
            name='character',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='portrait', to='characters.character'),
        ),
        migrations.AddField(
            model_name='possession',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='possessions', to='characters.character'),
        ),
        migrations.AddField(
            model_name='prerequisite',
            name='entry',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='prerequisites', to='characters.entry'),
        ),
        migrations.AddField(
            model_name='purchase',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='purchases', to='characters.character'),
        ),
        migrations.AddField(
            model_name='revision',
            name='pack',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='characters.pack'),
        ),
        migrations.AddField(
            model_name='revision',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='stashitem',
            name='campaign',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='stash', to='characters.campaign'),
        ),
        migrations.AddField(
            model_name='use',
            name='state',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uses', to='characters.playstate'),
        ),
        migrations.AddField(
            model_name='waiver',
            name='character',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='waivers', to='characters.character'),
        ),
        migrations.AddField(
            model_name='classlevel',
            name='entry',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='levels', to='characters.characterclass'),
        ),
        migrations.AddField(
            model_name='tier',
            name='entry',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tiers', to='characters.forcepower'),
        ),
        migrations.AddField(
            model_name='improvement',
            name='entry',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='improvements', to='characters.formulatalent'),
        ),
        migrations.AddConstraint(
            model_name='campaignnotes',
            constraint=models.UniqueConstraint(fields=('campaign', 'secret'), name='one_text_of_each_kind'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('call', 'character'), name='one_answer'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['campaign', 'id'], name='characters__campaig_7e19cd_idx'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['character', 'id'], name='characters__charact_5fe0d4_idx'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('campaign', 'user'), name='one_membership'),
        ),
        migrations.AddConstraint(
            model_name='pack',
            constraint=models.UniqueConstraint(condition=models.Q(('site', True)), fields=('slug',), name='site_pack_slug'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['name', 'id'], name='characters__name_8bdee1_idx'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('pack', 'slug'), name='slug_unique_in_pack'),
        ),
        migrations.AddConstraint(
            model_name='playstate',
            constraint=models.UniqueConstraint(condition=models.Q(('own', True)), fields=('character',), name='one_own_state'),
        ),
        migrations.AddConstraint(
            model_name='cooldown',
            constraint=models.UniqueConstraint(fields=('state', 'talent'), name='one_cooldown'),
        ),
        migrations.AddConstraint(
            model_name='purchase',
            constraint=models.UniqueConstraint(fields=('character', 'talent', 'improvement'), name='one_purchase'),
        ),
        migrations.AddIndex(
            model_name='revision',
            index=models.Index(fields=['pack', 'slug'], name='characters__pack_id_b02792_idx'),
        ),
        migrations.AddConstraint(
            model_name='use',
            constraint=models.UniqueConstraint(fields=('state', 'feature'), name='one_use_count'),
        ),
        migrations.AddConstraint(
            model_name='waiver',
            constraint=models.UniqueConstraint(fields=('character', 'entry'), name='one_waiver'),
        ),
        migrations.AddConstraint(
            model_name='classlevel',
            constraint=models.UniqueConstraint(fields=('entry', 'level'), name='one_row_a_class_level'),
        ),
        migrations.AddConstraint(
            model_name='improvement',
            constraint=models.UniqueConstraint(fields=('entry', 'slug'), name='improvement_slug_unique'),
        ),
    ]
