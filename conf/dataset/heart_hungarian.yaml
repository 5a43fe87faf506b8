about:
  summary: Heart disease in the Hungarian cohort
  credit: UCI Machine Learning Repository, Heart Disease
  source: OpenML 51
  remarks: Has 782 missing values. The CBDA paper calls it heartew.
shape: [294, 13]
classes: 2
checksum: "bcc02afe28220009"
openml: 51
also_named: [heart-h]
columns: [age, sex, chest_pain, trestbps, chol, fbs, restecg, thalach, exang, oldpeak, slope, ca, thal]
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [<50, '>50_1']
# The donors' own codes, again in the order of first occurrence.
levels:
  sex: {male: 1, female: 0}
  chest_pain: {atyp_angina: 2, typ_angina: 1, non_anginal: 3, asympt: 4}
  fbs: {f: 0, t: 1}
  restecg: {left_vent_hyper: 2, normal: 0, st_t_wave_abnormality: 1}
  exang: {'no': 0, 'yes': 1}
  slope: {flat: 2, up: 1, down: 3}
  thal: {fixed_defect: 6, normal: 3, reversable_defect: 7}
