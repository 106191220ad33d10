import characters.models.fields
import combat.models.encounter
import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('characters', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Encounter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('notes', models.TextField(blank=True, max_length=10000)),
                ('status', models.CharField(choices=[('prepared', 'Prepared'), ('running', 'Running'), ('ended', 'Ended')], default='prepared', max_length=10)),
                ('applying', models.CharField(choices=[('unopposed', 'At once, unless a hero could stop it'), ('at once', 'Always at once'), ('on tap', 'Always wait for a tap')], default='unopposed', max_length=10)),
                ('order', models.JSONField(blank=True, default=list)),
                ('round', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100000)])),
                ('turn', models.CharField(blank=True, default='', max_length=16)),
                ('shown_round', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100000)])),
                ('shown_turn', models.CharField(blank=True, default='', max_length=16)),
                ('opening', models.JSONField(blank=True, default=list, editable=False)),
                ('retypable', models.JSONField(blank=True, default=list, editable=False)),
                ('passes', characters.models.fields.BoundedInteger(default=0, editable=False, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000000)])),
                ('earned', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000000)])),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='encounters', to='characters.campaign')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Combatant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(default=combat.models.encounter.new_key, max_length=16, unique=True)),
                ('name', models.CharField(max_length=110)),
                ('stem', models.CharField(blank=True, default='', max_length=100)),
                ('copy', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100000)])),
                ('group', models.CharField(blank=True, default='', max_length=100)),
                ('hidden', models.BooleanField(default=False)),
                ('numbers_shown', models.BooleanField(default=False)),
                ('hits_wait', models.BooleanField(default=False)),
                ('initiative', characters.models.fields.BoundedInteger(blank=True, null=True, validators=[django.core.validators.MinValueValidator(-999), django.core.validators.MaxValueValidator(999)])),
                ('tiebreak', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(-1000000), django.core.validators.MaxValueValidator(1000000)])),
                ('roll_off', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000)])),
                ('surprised', models.BooleanField(default=False)),
                ('delaying', models.BooleanField(default=False)),
                ('readied', models.CharField(blank=True, default='', max_length=100)),
                ('began', characters.models.fields.BoundedInteger(default=-1, validators=[django.core.validators.MinValueValidator(-1), django.core.validators.MaxValueValidator(100000)])),
                ('done', models.BooleanField(default=False)),
                ('standard', models.BooleanField(default=False)),
                ('move', models.BooleanField(default=False)),
                ('swift', models.BooleanField(default=False)),
                ('blocks', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000)])),
                ('opportunities', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000)])),
                ('recovering', characters.models.fields.BoundedInteger(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('recovered_in', characters.models.fields.BoundedInteger(default=-1, validators=[django.core.validators.MinValueValidator(-1), django.core.validators.MaxValueValidator(100000)])),
                ('force_point_in', characters.models.fields.BoundedInteger(default=-1, validators=[django.core.validators.MinValueValidator(-1), django.core.validators.MaxValueValidator(100000)])),
                ('seized_turn', models.BooleanField(default=False)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('state', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.playstate')),
                ('encounter', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='combatants', to='combat.encounter')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='PendingAttack',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(default=combat.models.encounter.new_key, max_length=16, unique=True)),
                ('attacker', models.CharField(max_length=26)),
                ('moment', models.CharField(blank=True, default='', max_length=26)),
                ('open', models.BooleanField(default=False)),
                ('secret', models.BooleanField(default=False)),
                ('record', models.JSONField()),
                ('provisional', models.JSONField(blank=True, null=True)),
                ('answerable_in', characters.models.fields.BoundedInteger(blank=True, null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000000)])),
                ('campaign', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('encounter', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='attacks', to='combat.encounter')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.AddConstraint(
            model_name='encounter',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'running')), fields=('campaign',), name='one_running_encounter'),
        ),
        migrations.AddConstraint(
            model_name='combatant',
            constraint=models.UniqueConstraint(fields=('encounter', 'state'), name='once_in_an_encounter'),
        ),
        migrations.AddIndex(
            model_name='pendingattack',
            index=models.Index(fields=['campaign', 'open'], name='combat_pend_campaig_6aad65_idx'),
        ),
    ]
